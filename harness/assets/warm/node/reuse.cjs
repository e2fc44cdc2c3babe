// The warm runner for JavaScript: compiles the program once, and calls it for each case in this process.
//
// The program runs on Node's own built-ins, streams and event loop, so they behave as in a new process. It
// reaches only what is listed here, and what it changes there is put back after each case. A new `vm`
// context for each case would cost more than all the rest, and still share Node's own objects.
"use strict";

const fs = require("fs");
const path = require("path");
const util = require("util");
const vm = require("vm");

const { apply, process, setImmediate } = require("./basics.cjs");
const { awaitRequest, DECLINED, RAN, refuse, reply } = require("./channel.cjs");
const { guardReflection, Restorer, share, thingsInReach, unnamedPrototypes } = require("./shared.cjs");
const { Case, STDERR, STDIN, STDOUT } = require("./case.cjs");
const { OutputStream, redirectStandardStreams } = require("./files.cjs");
const {
  filename,
  folder,
  loadedModules,
  loadModules,
  newModule,
  programPath,
  programProcess,
  restrictGlobals,
} = require("./view.cjs");
const { PeakKeeper, StackGauge } = require("./gauges.cjs");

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
  const { module } = Case.current;
  if (frames > 0) {
    callProgram(frames - 1);
  } else {
    apply(program, module.exports, [module.exports, module.require, module, filename, folder]);
    module.loaded = true;
  }
}

function runCase() {
  Case.current = new Case([process.argv[0], programPath, ...awaitRequest()], newModule(), programProcess);
  // Clears `RegExp.$1` and its like.
  /(?:)/.test("");
  callProgram(PADDING_FRAMES);
}

/** Called when the event loop has nothing left to do, which is when a new process would end. */
function whenIdle() {
  if (Case.current.stage === "running") {
    // One more turn keeps the loop alive, and shows what the exit listeners leave to do.
    setImmediate(Case.current.exitListeners.length === 0 ? finishCase : () => {});
    Case.current.end("ended");
  } else {
    setImmediate(finishCase);
  }
}

function finishCase() {
  const wasDeclined = Case.current.stage === "declined";
  Case.current.stage = "over";
  restorer.restore();
  Case.current.closeFiles();
  const wasTooDeep = stackGauge.wasTooDeep();
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const cpuMicros = userCPUTime + systemCPUTime - Case.current.cpuBefore.user - Case.current.cpuBefore.system;
  const kind = wasDeclined || wasTooDeep ? DECLINED : RAN;
  reply(kind, Case.current.status, Math.max(cpuMicros, 0), maxRSS);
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
  process.on("uncaughtException", (error) => Case.current.noteUncaughtError(error));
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
