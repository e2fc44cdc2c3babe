// What the program sees of Node: its globals, its modules and `process`.
"use strict";

const fs = require("fs");
const path = require("path");
const util = require("util");

const {
  assign,
  bare,
  console,
  defineProperty,
  deleteProperty,
  descriptorOf,
  keys,
  performance,
  process,
  Proxy,
  words,
} = require("./basics.cjs");
const { refuse } = require("./channel.cjs");
const { FORBIDDEN_FUNCTION, FORBIDDEN_OBJECT, restricted } = require("./forbidden.cjs");
const { settersForOneCase } = require("./shared.cjs");
const { Case, EXIT } = require("./case.cjs");
const { closeSync, createReadStream, onAdmittedFile, openSync } = require("./files.cjs");

/** @typedef {import("./basics.cjs").Thing} Thing */

/** @type {(event: unknown, listener: unknown) => Thing} */
function listenForExit(event, listener) {
  if (event !== "exit" || typeof listener !== "function") {
    refuse();
  }
  const { exitListeners } = Case.current;
  exitListeners[exitListeners.length++] = listener;
  return programProcess;
}

/** @type {(...given: unknown[]) => never} */
function exit(...given) {
  if (given.length > 0) {
    Case.current.setExitCode(given[0]);
  }
  Case.current.end("exited");
  throw EXIT;
}

delete process.env.BANRYE_WARM;
/** Node converts the values, and acts on some, such as `TZ`. */
const READ_ONLY = bare({ set: refuse, defineProperty: refuse, deleteProperty: refuse });

const programProcess = restricted(process, "cwd hrtime nextTick version versions", {
  env: new Proxy({ ...process.env }, READ_ONLY),
  exit,
  on: listenForExit,
  once: listenForExit,
  get argv() {
    return Case.current.argv;
  },
  get exitCode() {
    return Case.current.exitCode;
  },
  set exitCode(code) {
    Case.current.setExitCode(code);
  },
  get mainModule() {
    return Case.current.module;
  },
  get stdin() {
    return process.stdin;
  },
  get stdout() {
    return process.stdout;
  },
  get stderr() {
    return process.stderr;
  },
  [Symbol.toStringTag]: "process",
});
settersForOneCase.add(descriptorOf(programProcess, "exitCode").set);

const programConsole = restricted(console, "assert debug dir error info log table warn");
/** A new process's clock has run about this long when the program starts. */
const startUpMillis = performance.now();
const programPerformance = restricted(performance, "toJSON", {
  now: () => startUpMillis + performance.now() - Case.current.startedAt,
  timeOrigin: FORBIDDEN_OBJECT,
});

function programFs() {
  /** @type {Thing} */
  const real = fs;
  const direct = words(
    "appendFileSync existsSync fstatSync readFileSync readSync statSync writeFileSync writeSync",
  );
  const guarded = Object.fromEntries(direct.map((name) => [name, onAdmittedFile(real[name])]));
  return restricted(fs, "constants", {
    ...guarded,
    closeSync,
    createReadStream,
    openSync,
    readFile: onAdmittedFile(fs.readFile),
  });
}

/** @type {Record<string, () => unknown>} Each module that the program may require. */
const MODULES = bare({
  assert: () => require("assert"),
  "assert/strict": () => require("assert/strict"),
  buffer: () => restricted(require("buffer"), "Buffer constants"),
  console: () => programConsole,
  events: () => require("events"),
  fs: programFs,
  os: () => restricted(require("os"), "EOL endianness platform type"),
  path: () => path,
  perf_hooks: () => restricted(require("perf_hooks"), "constants", { performance: programPerformance }),
  process: () => programProcess,
  readline: () => require("readline"),
  "readline/promises": () => require("readline/promises"),
  string_decoder: () => require("string_decoder"),
  util: () => restricted(util, "format inherits inspect isDeepStrictEqual promisify"),
});

/** Leaves out timers, which race with the input, and whatever shows the collector, threads or the network. */
const ALLOWED_GLOBALS = words(`
  AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean Buffer DataView Date Error
  EvalError Float16Array Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array
  Iterator JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set String
  Symbol SyntaxError TextDecoder TextEncoder TypeError URIError Uint16Array Uint32Array Uint8Array
  Uint8ClampedArray WeakMap WeakSet atob btoa decodeURI decodeURIComponent encodeURI encodeURIComponent
  escape eval global globalThis isFinite isNaN parseFloat parseInt queueMicrotask structuredClone undefined
  unescape
`);

function restrictGlobals() {
  /** @type {Thing} */
  const globals = globalThis;
  const replaced = bare({
    console: programConsole,
    performance: programPerformance,
    process: programProcess,
  });
  const enumerableNames = keys(globals);
  for (const name of Object.getOwnPropertyNames(globals)) {
    const enumerable = enumerableNames.includes(name);
    if (name in replaced) {
      defineProperty(globals, name, { value: replaced[name], writable: true });
    } else if (!ALLOWED_GLOBALS.includes(name)) {
      // Even to look at a descriptor may load a large module.
      deleteProperty(globals, name);
      defineProperty(globals, name, { get: refuse, set: refuse, enumerable, configurable: true });
    } else if (descriptorOf(globals, name).get) {
      defineProperty(globals, name, { value: globals[name], writable: true });
    }
  }
}

/** @type {Thing} The modules that the program's text names. Each adds to the cost of every case. */
const loadedModules = bare();

/** @param {string} text */
function loadModules(text) {
  const builtIn = require("module").builtinModules;
  for (const name of keys(MODULES)) {
    if (builtIn.includes(name) && new RegExp(`["'\`](node:)?${name}["'\`]`).test(text)) {
      loadedModules[name] = MODULES[name]();
      loadedModules[`node:${name}`] = loadedModules[name];
    }
  }
}

const programPath = path.resolve(process.argv[2]);
const filename = fs.realpathSync(programPath);
const folder = path.dirname(filename);

/** @returns {Thing} */
function newModule() {
  /** @type {Thing} */
  const module = {
    id: ".",
    path: folder,
    exports: {},
    filename,
    loaded: false,
    children: [],
    paths: FORBIDDEN_OBJECT,
    parent: null,
    constructor: FORBIDDEN_FUNCTION,
    require: (/** @type {string} */ name) => loadedModules[name] ?? refuse(),
  };
  assign(module.require, {
    main: module,
    resolve: FORBIDDEN_FUNCTION,
    cache: FORBIDDEN_OBJECT,
    extensions: FORBIDDEN_OBJECT,
  });
  return module;
}

module.exports = {
  filename,
  folder,
  loadedModules,
  loadModules,
  newModule,
  programPath,
  programProcess,
  restrictGlobals,
};
