// Keeps the stack and the heap of earlier cases from changing a verdict.
"use strict";

const fs = require("fs");
const v8 = require("v8");
const vm = require("vm");

const { Buffer, process } = require("./basics.cjs");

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

module.exports = { PeakKeeper, StackGauge };
