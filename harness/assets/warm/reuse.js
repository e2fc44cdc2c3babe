// The warm runner for JavaScript: compiles the program once, and calls it for each case in this process.
//
// The program runs on Node's own built-ins, streams and event loop, so they behave as in a new process. It
// reaches only what is listed here, and what it changes there is put back after each case. A new `vm`
// context for each case would cost more than all the rest, and still share Node's own objects.
"use strict";

const fs = require("fs");
const path = require("path");
const util = require("util");
const v8 = require("v8");
const vm = require("vm");

/** @typedef {Record<PropertyKey, any>} Thing Any object or function. */

// The program gets other things under these global names, and may replace the rest while a case runs.
const { Buffer, console, performance, process, setImmediate, Proxy } = globalThis;
const { apply, construct, defineProperty, deleteProperty, getOwnPropertyDescriptor } = Reflect;
const { getPrototypeOf, ownKeys } = Reflect;
const { assign, create, getOwnPropertySymbols, is, keys } = Object;
const { hasOwnProperty } = Object.prototype;

/** @type {(text: string) => string[]} */
const words = (text) => text.trim().split(/\s+/);
/** @type {(value: unknown) => value is Thing} */
const isThing = (value) => typeof value === "function" || (typeof value === "object" && value !== null);
/** @type {(thing: Thing, key: PropertyKey) => boolean} */
const owns = (thing, key) => apply(hasOwnProperty, thing, [key]);
/**
 * A copy that inherits nothing, whatever the program has added to `Object.prototype`.
 * @type {(fields?: object) => Thing}
 */
const bare = (fields) => assign(create(null), fields);

// ---- The channel ----

const RAN = 0;
const UNFIT = 1;
const DECLINED = 2;
const MAX_REQUEST_BYTES = 4096;
/** A request starts with its length. */
const REQUEST_HEADER_BYTES = 4;

const [requests, replies] = String(process.env.BANRYE_WARM).split(" ").map(Number);
const requestBytes = Buffer.alloc(MAX_REQUEST_BYTES);
const replyIntegers = new BigUint64Array(4);
const toBigInt = BigInt;

/** @type {(kind: number, exitCode?: number, cpuMicros?: number, peakKb?: number) => void} */
function reply(kind, exitCode = 0, cpuMicros = 0, peakKb = 0) {
  replyIntegers[0] = toBigInt(exitCode << 8);
  replyIntegers[1] = toBigInt(cpuMicros);
  replyIntegers[2] = toBigInt(peakKb);
  replyIntegers[3] = toBigInt(kind);
  fs.writeSync(replies, replyIntegers);
}

/** @returns {string[]} The next case's arguments. */
function awaitRequest() {
  const length = fs.readSync(requests, requestBytes, 0, MAX_REQUEST_BYTES, null);
  if (length === 0) {
    process.exit(0);
  }
  return requestBytes.toString("utf8", REQUEST_HEADER_BYTES, length).split("\0").slice(0, -1);
}

/**
 * Gives the program up. It throws nothing, so the program cannot catch it.
 * @returns {never}
 */
function refuse() {
  reply(UNFIT);
  return process.exit(0);
}

// ---- What the program may not use ----

/** Has every trap that a proxy can have. */
const REFUSES_ALL = new Proxy({}, { get: () => refuse });
const FORBIDDEN_FUNCTION = new Proxy(function () {}, REFUSES_ALL);
const FORBIDDEN_OBJECT = new Proxy({}, REFUSES_ALL);

/**
 * Replaces a property by one that may be copied or overwritten, but not used. Getters are not run, since
 * many load a module.
 * @type {(descriptor: PropertyDescriptor) => PropertyDescriptor}
 */
function forbidden({ value, get, enumerable }) {
  if (get || isThing(value)) {
    value = typeof value === "function" ? FORBIDDEN_FUNCTION : FORBIDDEN_OBJECT;
  }
  return { value, enumerable, writable: true, configurable: true };
}

/**
 * Stands for `real`, with only the `allowed` members and the `replaced` ones.
 * @type {(real: Thing, allowed: string, replaced?: Thing) => Thing}
 */
function restricted(real, allowed, replaced = {}) {
  /** @type {Thing} */
  const copy = {};
  for (let level = real; level && level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (!owns(copy, key)) {
        defineProperty(copy, key, forbidden(descriptor));
      }
    }
  }
  for (const key of words(allowed).filter((key) => key in real)) {
    copy[key] = real[key];
  }
  return Object.defineProperties(copy, Object.getOwnPropertyDescriptors(replaced));
}

/**
 * The same function to look at, but `call` answers for it.
 * @type {(real: Function, call: (real: Function, self: any, values: any[]) => unknown) => Function}
 */
const intercepted = (real, call) => new Proxy(real, bare({ apply: call }));

// ---- Objects that outlive a case ----

/** @type {Set<any>} */
const sharedThings = new Set();
const isShared = sharedThings.has.bind(sharedThings);
/** @typedef {{ thing: Thing, key: PropertyKey, earlier: Definition | null }} Definition */
/** @type {Definition | null} What `Object.defineProperty` has added to shared objects in this case. */
let definitions = null;

/** An object's properties before the first case. It undoes assignments, and the guards see to the rest. */
class Snapshot {
  /** @param {Thing} thing */
  constructor(thing) {
    this.thing = thing;
    this.allKeys = bare();
    /** @type {PropertyKey[]} */
    this.writableKeys = [];
    /** @type {unknown[]} */
    this.values = [];
    /** @type {PropertyKey[]} Those that can only be deleted. */
    this.readOnlyKeys = [];
    this.enumerableCount = keys(thing).length;
    this.symbolCount = getOwnPropertySymbols(thing).length;
    for (const key of ownKeys(thing)) {
      const { set, writable, configurable } = descriptorOf(thing, key);
      this.allKeys[key] = true;
      // A class's own setter cannot be guarded unless it is configurable, so it counts as a value.
      if (writable || (set && !configurable && typeof thing === "function")) {
        this.writableKeys.push(key);
        this.values.push(thing[key]);
      } else if (configurable && !(typeof thing === "function" && (key === "name" || key === "length"))) {
        this.readOnlyKeys.push(key);
      }
    }
  }

  /**
   * Uses no method and no iterator, since those may be what the program changed.
   * @returns {boolean} Whether it had changed.
   */
  restore() {
    const { thing, writableKeys, values, readOnlyKeys } = this;
    let hadChanged = !this.hasSameCounts();
    if (hadChanged) {
      this.removeAdditions();
    }
    for (let index = 0; index < writableKeys.length; index++) {
      const key = writableKeys[index];
      if (!is(thing[key], values[index])) {
        this.demand(key);
        thing[key] = values[index];
        hadChanged = true;
      }
    }
    for (let index = 0; index < readOnlyKeys.length; index++) {
      this.demand(readOnlyKeys[index]);
    }
    return hadChanged;
  }

  hasSameCounts() {
    const { thing } = this;
    return (
      keys(thing).length === this.enumerableCount && getOwnPropertySymbols(thing).length === this.symbolCount
    );
  }

  removeAdditions() {
    const present = ownKeys(this.thing);
    for (let index = 0; index < present.length; index++) {
      if (!(present[index] in this.allKeys)) {
        deleteProperty(this.thing, present[index]);
      }
    }
    if (!this.hasSameCounts()) {
      refuse();
    }
  }

  /**
   * A deleted property cannot be put back in its place among the others.
   * @param {PropertyKey} key
   */
  demand(key) {
    if (!owns(this.thing, key)) {
      refuse();
    }
  }
}

/** @type {(thing: Thing, key: PropertyKey) => PropertyDescriptor} */
const descriptorOf = (thing, key) => getOwnPropertyDescriptor(thing, key) ?? {};

/**
 * Adds `thing` and all that it leads to to the shared objects.
 * @param {unknown} thing
 */
function share(thing) {
  if (!isThing(thing) || isShared(thing) || thing === FORBIDDEN_FUNCTION || thing === FORBIDDEN_OBJECT) {
    return;
  }
  sharedThings.add(thing);
  share(getPrototypeOf(thing));
  for (const key of ownKeys(thing)) {
    const { value, set, configurable } = descriptorOf(thing, key);
    share(value);
    // A setter may keep its value where no snapshot sees it.
    if (set && configurable && !SETTERS_FOR_ONE_CASE.has(set)) {
      defineProperty(thing, key, { set: /** @type {() => void} */ (intercepted(set, callUnlessOnShared)) });
    }
  }
}

/** With any of these, a program can come by an object that it does not name. */
const REFLECTIVE =
  /__proto__|getPrototypeOf|getOwnProperty|\b(Reflect|Function|eval)\b|\bconstructor\b(?!\s*\()/;

/**
 * The shared objects that a program names, and those that a key from its input may name.
 * @type {(text: string, roots: Thing[]) => Set<unknown>}
 */
function thingsInReach(text, roots) {
  if (REFLECTIVE.test(text)) {
    return sharedThings;
  }
  const names = new Set([...(text.match(/[\w$]+/g) ?? []), "Object", "Array", ...ownKeys(Object.prototype)]);
  // Every class has these two. A prototype is in reach only if its class is.
  names.delete("constructor");
  names.delete("prototype");
  const named = [...sharedThings].flatMap((thing) =>
    ownKeys(thing)
      .filter((key) => names.has(key))
      .map((key) => descriptorOf(thing, key).value),
  );
  const reached = [...roots, ...named].filter(isShared);
  return new Set([...reached, ...reached.map((thing) => thing.prototype)]);
}

/** Checking all of some 1,000 shared objects takes longer than a small case. This many take a fiftieth. */
const AUDITS_PER_CASE = 16;

/** Puts back the objects in the program's reach after each case, and audits the others in turn. */
class Restorer {
  /** @param {Set<unknown>} inReach */
  constructor(inReach) {
    const snapshots = [...sharedThings].map((thing) => new Snapshot(thing));
    this.restored = snapshots.filter(({ thing }) => inReach.has(thing));
    this.audited = snapshots.filter(({ thing }) => !inReach.has(thing));
    this.nextAudit = 0;
  }

  restore() {
    for (; definitions !== null; definitions = definitions.earlier) {
      deleteProperty(definitions.thing, definitions.key);
    }
    const { restored, audited } = this;
    for (let index = 0; index < restored.length; index++) {
      restored[index].restore();
    }
    for (let count = 0; count < AUDITS_PER_CASE && count < audited.length; count++) {
      if (audited[this.nextAudit].restore()) {
        refuse();
      }
      this.nextAudit = (this.nextAudit + 1) % audited.length;
    }
  }
}

/** @type {(real: Function, self: unknown, values: unknown[]) => unknown} */
const callUnlessOnShared = (real, self, values) => (isShared(self) ? refuse() : apply(real, self, values));
/** @type {(real: Function, self: unknown, values: unknown[]) => unknown} */
const callUnlessGivenShared = (real, self, values) =>
  isShared(values[0]) ? refuse() : apply(real, self, values);

/**
 * Adds a property to a shared object, and keeps it removable.
 * @type {(thing: Thing, key: PropertyKey, descriptor: PropertyDescriptor) => void}
 */
function defineForOneCase(thing, key, descriptor) {
  if (owns(thing, key) || !isThing(descriptor)) {
    refuse();
  }
  const removable = create(descriptor, bare({ configurable: bare({ value: true }) }));
  if (!defineProperty(thing, key, removable)) {
    refuse();
  }
  definitions = { thing, key, earlier: definitions };
}

/** Watches the functions that change an object in ways that a snapshot is too quick to see. */
function guardReflection() {
  /** @type {(owner: Thing, names: string, call: Parameters<typeof intercepted>[1]) => void} */
  function guard(owner, names, call) {
    for (const name of words(names)) {
      owner[name] = intercepted(owner[name], call);
    }
  }
  guard(Object, "freeze preventExtensions seal setPrototypeOf", callUnlessGivenShared);
  guard(Reflect, "defineProperty preventExtensions setPrototypeOf", callUnlessGivenShared);
  guard(Object.prototype, "__defineGetter__ __defineSetter__", callUnlessOnShared);
  guard(Proxy, "revocable", callUnlessGivenShared);
  guard(Object, "defineProperty", (real, self, values) => {
    if (!isShared(values[0])) {
      return apply(real, self, values);
    }
    defineForOneCase(values[0], values[1], values[2]);
    return values[0];
  });
  guard(Object, "defineProperties", (real, self, values) => {
    if (!isShared(values[0])) {
      return apply(real, self, values);
    }
    const descriptors = bare(values[1]);
    const added = ownKeys(descriptors);
    for (let index = 0; index < added.length; index++) {
      defineForOneCase(values[0], added[index], descriptors[added[index]]);
    }
    return values[0];
  });
  /** @type {(real: Function, values: unknown[]) => object} */
  const makeProxy = (real, values) => (isShared(values[0]) ? refuse() : construct(real, values));
  globalThis.Proxy = new Proxy(Proxy, bare({ construct: makeProxy }));
}

/** @returns {unknown[]} The prototypes that no global name leads to. */
function unnamedPrototypes() {
  const iterators = [[].keys(), new Map().keys(), new Set().keys(), ""[Symbol.iterator](), "".matchAll(/a/g)];
  const functions = [function* () {}, async function () {}, async function* () {}];
  /** @type {Thing} Iterators have methods from Node 22 on. */
  const iterator = [].keys();
  /** @type {Thing} */
  const { Iterator } = globalThis;
  const helpers = Iterator ? [iterator.drop(0), Iterator.from({ next() {} })] : [];
  return [...iterators, ...functions, ...helpers].map(getPrototypeOf);
}

// ---- One case ----

/** Unwinds the program's stack when it exits. What it does after catching this has no effect. */
const EXIT = Symbol("exit");
const MAX_EXIT_CODE = 255;

/**
 * A case is "exiting" while its listeners run, "exited" after `process.exit`, "ended" if it ran out of work,
 * and "over" once nothing of the program's can run any more.
 * @typedef {"running" | "exiting" | "exited" | "ended" | "declined" | "over"} Stage
 */

class Case {
  /** @param {string[]} given */
  constructor(given) {
    /** @type {Stage} */
    this.stage = "running";
    this.argv = [process.argv[0], programPath, ...given];
    /** @type {any} */
    this.exitCode = undefined;
    this.status = 0;
    /** @type {Thing} Numbered from 0, as an array whose methods the program cannot replace. */
    this.exitListeners = bare({ length: 0 });
    /** @type {Thing} Whether each descriptor is open, as the program sees it. */
    this.isOpen = bare({ 0: true, 1: true, 2: true });
    /** @type {Thing} The standard streams that were asked for, by descriptor. */
    this.streams = bare();
    this.module = newModule();
    this.startedAt = performance.now();
    this.cpuBefore = process.cpuUsage();
  }

  /**
   * Runs the listeners, and settles the status.
   * @param {"exited" | "ended"} stage
   */
  end(stage) {
    if (this.stage === "running") {
      this.stage = "exiting";
      const count = this.exitListeners.length;
      for (let index = 0; index < count; index++) {
        apply(this.exitListeners[index], programProcess, [this.exitCode ?? 0]);
      }
    }
    if (this.stage === "exiting") {
      this.stage = stage;
      this.status = this.exitCode ?? 0;
    }
  }

  /** @returns {boolean} Whether a new process would still be there to do what the program asks. */
  isAlive() {
    if (this.stage === "ended") {
      // Whether the promises of an exit listener are kept depends on the version.
      this.stage = "declined";
    }
    return this.stage === "running" || this.stage === "exiting";
  }

  demandAlive() {
    if (!this.isAlive()) {
      throw EXIT;
    }
  }

  /** Only a new process gives an uncaught error its true message. */
  noteUncaughtError() {
    if (this.stage === "over") {
      // The error is the runner's own.
      process.exit(1);
    }
    if (this.stage !== "exited") {
      this.stage = "declined";
    }
  }

  /** @param {any} code Versions differ in what they make of all but a small integer. */
  setExitCode(code) {
    this.demandAlive();
    const isSmallInteger = typeof code === "number" && code === (code & MAX_EXIT_CODE);
    if (!isSmallInteger && code !== this.exitCode) {
      this.stage = "declined";
      throw EXIT;
    }
    this.exitCode = code;
  }

  closeFiles() {
    for (const descriptor of keys(this.isOpen).map(Number)) {
      if (descriptor > STDERR && this.isOpen[descriptor]) {
        fs.closeSync(descriptor);
      }
    }
  }
}

/** @type {Case} */
let current;

// ---- Files and streams ----

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;

/**
 * Lets the program at a path, or at a descriptor of its own.
 * @param {unknown} file
 */
function admit(file) {
  current.demandAlive();
  const { isOpen } = current;
  // Once a standard stream is closed, its path leads nowhere, and a new file takes its number.
  const isAsInNewProcess = typeof file === "number" ? isOpen[file] : isOpen[STDIN];
  if (!isAsInNewProcess) {
    refuse();
  }
}

/** @type {(real: Function) => Function} */
function onAdmittedFile(real) {
  return intercepted(real, (real, self, values) => {
    admit(values[0]);
    return apply(real, self, values);
  });
}

/** @type {(file: fs.PathLike, flags: fs.OpenMode, mode?: fs.Mode) => number} */
function openSync(file, flags, mode) {
  admit(file);
  const descriptor = fs.openSync(file, flags, mode);
  current.isOpen[descriptor] = true;
  return descriptor;
}

/** @param {number} descriptor */
function closeSync(descriptor) {
  admit(descriptor);
  if (descriptor === STDOUT || descriptor === STDERR) {
    refuse();
  }
  if (descriptor !== STDIN) {
    fs.closeSync(descriptor);
  }
  current.isOpen[descriptor] = false;
}

/**
 * Calls back in a later turn of the event loop, as the thread pool would, but wakes no thread.
 * @type {(work: () => unknown, callback: (error: unknown, result?: unknown) => void) => void}
 */
function inLaterTurn(work, callback) {
  setImmediate(() => {
    if (current.isAlive()) {
      let result;
      try {
        result = work();
      } catch (error) {
        return callback(error);
      }
      callback(null, result);
    }
  });
}

/** @type {Record<"open" | "close" | "read", (...values: any[]) => void>} What a read stream needs of `fs`. */
const STREAM_OPERATIONS = {
  open: (file, flags, mode, callback) => inLaterTurn(() => openSync(file, flags, mode), callback),
  close: (descriptor, callback) => inLaterTurn(() => closeSync(descriptor), callback),
  read(descriptor, buffer, offset, length, position, callback) {
    const read = () => {
      admit(descriptor);
      return fs.readSync(descriptor, buffer, offset, length, position);
    };
    inLaterTurn(read, (error, count) => callback(error, count, buffer));
  },
};

/** @type {(file: any, options?: string | Thing) => fs.ReadStream} */
function createReadStream(file, options) {
  const given = bare(typeof options === "string" ? { encoding: options } : options);
  return "fs" in given ? refuse() : fs.createReadStream(file, assign(given, { fs: STREAM_OPERATIONS }));
}

/** @type {any} Node's stream for a standard output that is a file. */
const realStdout = process.stdout;
const OutputStream = realStdout.constructor;

/** @type {(this: Thing, chunk: Buffer, encoding: string, callback: () => void) => void} */
function writeWhileAlive(chunk, encoding, callback) {
  if (current.isAlive() && chunk.includes(__filename)) {
    // It is a stack trace, whose last frames differ in a new process.
    current.stage = "declined";
  }
  if (current.isAlive()) {
    apply(realStdout._write, this, [chunk, encoding, callback]);
  }
}

/**
 * Makes the stream as Node does, when a case first asks for it.
 * @param {number} descriptor
 */
function standardStream(descriptor) {
  const { streams } = current;
  if (descriptor === STDIN) {
    return (streams[STDIN] ??= createReadStream(null, { fd: STDIN, autoClose: false }));
  }
  return (streams[descriptor] ??= assign(new OutputStream(descriptor, { autoClose: false }), {
    _type: realStdout._type,
    _isStdio: true,
    destroySoon: realStdout.destroySoon,
    _destroy: realStdout._destroy,
    _write: writeWhileAlive,
  }));
}

/** Node's own modules must see the same streams as the program. */
function redirectStandardStreams() {
  defineProperty(process, "stdin", { get: () => standardStream(STDIN) });
  defineProperty(process, "stdout", { get: () => standardStream(STDOUT) });
  defineProperty(process, "stderr", { get: () => standardStream(STDERR) });
  defineProperty(console, "_stdout", { get: () => standardStream(STDOUT) });
  defineProperty(console, "_stderr", { get: () => standardStream(STDERR) });
}

// ---- What the program sees of Node ----

/** @type {(event: unknown, listener: unknown) => Thing} */
function listenForExit(event, listener) {
  if (event !== "exit" || typeof listener !== "function") {
    refuse();
  }
  const { exitListeners } = current;
  exitListeners[exitListeners.length++] = listener;
  return programProcess;
}

/** @type {(...given: unknown[]) => never} */
function exit(...given) {
  if (given.length > 0) {
    current.setExitCode(given[0]);
  }
  current.end("exited");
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
    return current.argv;
  },
  get exitCode() {
    return current.exitCode;
  },
  set exitCode(code) {
    current.setExitCode(code);
  },
  get mainModule() {
    return current.module;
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
const SETTERS_FOR_ONE_CASE = new Set([descriptorOf(programProcess, "exitCode").set]);

const programConsole = restricted(console, "assert debug dir error info log table warn");
/** A new process's clock has run about this long when the program starts. */
const startUpMillis = performance.now();
const programPerformance = restricted(performance, "toJSON", {
  now: () => startUpMillis + performance.now() - current.startedAt,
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

// ---- The stack and the heap ----

/** @type {(name: string) => number | undefined} The last one counts. */
function flagValue(name) {
  const flag = process.execArgv.filter((flag) => flag.startsWith(`${name}=`)).pop();
  return flag === undefined ? undefined : Number(flag.slice(name.length + 1));
}

/** V8's default. */
const USUAL_STACK_KB = 984;
/** An interpreted frame has a word for every variable, and an optimised one can have as few as six in all. */
const MOST_FRAME_SHRINKAGE = 32;
/** Holds the lines of `/proc/self/status` up to those on memory, unless the user is in hundreds of groups. */
const STATUS_BYTES = 4096;

/** Keeps a recursion that overflows in a new process from passing on the smaller frames of optimised code. */
class StackGauge {
  constructor() {
    this.safeKb = (flagValue("--stack-size") ?? USUAL_STACK_KB) / MOST_FRAME_SHRINKAGE;
    this.bytes = Buffer.alloc(STATUS_BYTES);
    this.status = fs.existsSync("/proc/self/status") ? fs.openSync("/proc/self/status", "r") : undefined;
    const startKb = this.deepestKb();
    // The stack starts with some size, and the gauge is of use only with as much again above that.
    this.canTell = startKb > 0 && 2 * startKb < this.safeKb;
    if (!this.canTell) {
      v8.setFlagsFromString("--max-optimized-bytecode-size=0");
      v8.setFlagsFromString("--no-maglev");
    }
  }

  /** @returns {number} The most that the stack has ever held, or NaN. */
  deepestKb() {
    const length = this.status === undefined ? 0 : fs.readSync(this.status, this.bytes, 0, STATUS_BYTES, 0);
    return Number(/VmStk:\s*(\d+)/.exec(this.bytes.toString("latin1", 0, length))?.[1]);
  }

  wasTooDeep() {
    return this.canTell && !(this.deepestKb() <= this.safeKb);
  }
}

/** The least that the peak must rise for another full collection, which takes milliseconds. */
const COLLECTION_STEP_KB = 32 << 10;
/** Holds Node and a young generation of full size. Keeping that small slows programs that allocate much. */
const GROWN_PROCESS_KB = 128 << 10;
/** Written to `/proc/self/clear_refs`, it lowers the recorded peak to the present size. */
const RESET_PEAK = "5";

/** Each case reports the peak of the whole process. This keeps that low enough to be of use. */
class PeakKeeper {
  constructor() {
    const limitKb = (flagValue("--max-old-space-size") ?? Infinity) * 1024;
    // Above half of the limit, the harness runs each case again in a new process.
    this.usefulKb = limitKb / 2;
    this.collectAboveKb = this.nextCollectionKb(process.resourceUsage().maxRSS);
    if (this.usefulKb < GROWN_PROCESS_KB) {
      v8.setFlagsFromString("--semi-space-growth-factor=1");
    }
    v8.setFlagsFromString("--expose-gc");
    /** @type {() => void} */
    this.collect = vm.runInNewContext("gc");
    v8.setFlagsFromString("--no-expose-gc");
  }

  /** @param {number} peakKb */
  nextCollectionKb(peakKb) {
    return Math.min(Math.max(peakKb + COLLECTION_STEP_KB, this.usefulKb / 2), this.usefulKb);
  }

  /**
   * @param {number} peakKb
   * @returns {boolean} Whether the peak is now low enough to go on.
   */
  lower(peakKb) {
    if (peakKb <= this.collectAboveKb) {
      return true;
    }
    // Memory that one collection frees is given back in the background, and the next waits for that.
    this.collect();
    this.collect();
    try {
      fs.writeFileSync("/proc/self/clear_refs", RESET_PEAK);
    } catch {
      // Only Linux can lower a peak.
    }
    const loweredKb = process.resourceUsage().maxRSS;
    this.collectAboveKb = this.nextCollectionKb(loweredKb);
    return loweredKb <= this.usefulKb;
  }
}

// ---- Serving ----

/** @type {(folder: string) => boolean} Whether the nearest `package.json` makes `.js` files ES modules. */
function isInModulePackage(folder) {
  const manifest = path.join(folder, "package.json");
  if (fs.existsSync(manifest)) {
    return /"type"\s*:\s*"module"/.test(fs.readFileSync(manifest, "utf8"));
  }
  return path.dirname(folder) !== folder && isInModulePackage(path.dirname(folder));
}

/**
 * Refuses unless the program is CommonJS, with files for streams and the usual flags.
 * @type {(text: string) => Function}
 */
function compile(text) {
  const extension = path.extname(filename);
  const isCommonJs = extension === ".cjs" || (extension !== ".mjs" && !isInModulePackage(folder));
  const hasUsualFlags = process.execArgv.every((flag) =>
    /^--(max-old-space-size|stack-size)=\d+$/.test(flag),
  );
  const hasFiles = [STDIN, STDOUT, STDERR].every((descriptor) => fs.fstatSync(descriptor).isFile());
  if (!isCommonJs || !hasUsualFlags || !hasFiles || /\bimport\s*\(/.test(text)) {
    refuse();
  }
  try {
    return vm.compileFunction(text, ["exports", "require", "module", "__filename", "__dirname"], {
      filename,
    });
  } catch {
    return refuse();
  }
}

/** These take more of the stack than Node's module loader does under a program, which is about 1 KB. */
const PADDING_FRAMES = 32;

/** @param {number} frames How many to put under it. */
function callProgram(frames) {
  const { module } = current;
  if (frames > 0) {
    callProgram(frames - 1);
  } else {
    apply(program, module.exports, [module.exports, module.require, module, filename, folder]);
    module.loaded = true;
  }
}

function runCase() {
  current = new Case(awaitRequest());
  // Clears `RegExp.$1` and its like.
  /(?:)/.test("");
  callProgram(PADDING_FRAMES);
}

/** Called when the event loop has nothing left to do, which is when a new process would end. */
function whenIdle() {
  if (current.stage === "running") {
    // One more turn keeps the loop alive, and shows what the exit listeners leave to do.
    setImmediate(current.exitListeners.length === 0 ? finishCase : () => {});
    current.end("ended");
  } else {
    setImmediate(finishCase);
  }
}

function finishCase() {
  const wasDeclined = current.stage === "declined";
  current.stage = "over";
  restorer.restore();
  current.closeFiles();
  const wasTooDeep = stackGauge.wasTooDeep();
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const cpuMicros = userCPUTime + systemCPUTime - current.cpuBefore.user - current.cpuBefore.system;
  const kind = wasDeclined || wasTooDeep ? DECLINED : RAN;
  reply(kind, current.status, Math.max(cpuMicros, 0), maxRSS);
  // Only a new runner has a shallow stack and a low peak again. The harness starts one.
  if (wasTooDeep || !peakKeeper.lower(maxRSS)) {
    process.exit(0);
  }
  setImmediate(runCase);
}

function serve() {
  loadModules(programText);
  restrictGlobals();
  guardReflection();
  redirectStandardStreams();
  const roots = [globalThis, program, util.inspect.defaultOptions, ...Object.values(loadedModules)];
  [...roots, OutputStream, fs.ReadStream, ...unnamedPrototypes()].forEach(share);
  restorer = new Restorer(thingsInReach(programText, roots));
  if (process.resourceUsage().maxRSS > peakKeeper.usefulKb) {
    refuse();
  }
  process.on("uncaughtException", () => current.noteUncaughtError());
  process.on("beforeExit", whenIdle);
  reply(RAN);
  setImmediate(runCase);
}

const programText = fs.readFileSync(filename, "utf8");
const program = compile(programText);
const stackGauge = new StackGauge();
const peakKeeper = new PeakKeeper();
/** @type {Restorer} */
let restorer;
// Node 18's loader still uses the globals after this file has run.
setImmediate(serve);
