// The state of one case, from its start to its end.
"use strict";

const fs = require("fs");
const { types } = require("util");

const { apply, bare, keys, performance, process } = require("./basics.cjs");

/** @typedef {import("./basics.cjs").Thing} Thing */

const STDIN = 0;
const STDOUT = 1;
const STDERR = 2;

/** Unwinds the program's stack when it exits. What it does after catching this has no effect. */
const EXIT = Symbol("exit");
const MAX_EXIT_CODE = 255;
const UNCAUGHT_ERROR_STATUS = 1;

/**
 * A case is "exiting" while its listeners run, "exited" after `process.exit`, "ended" if it ran out of work,
 * and "over" once nothing of the program's can run any more.
 * @typedef {"running" | "exiting" | "exited" | "ended" | "declined" | "over"} Stage
 */

class Case {
  /** @type {Case} The one in hand. */
  static current;

  /**
   * @param {string[]} argv
   * @param {Thing} module
   * @param {Thing} programProcess What the program has as `process`.
   */
  constructor(argv, module, programProcess) {
    /** @type {Stage} */
    this.stage = "running";
    this.argv = argv;
    this.programProcess = programProcess;
    /** @type {any} */
    this.exitCode = undefined;
    this.status = 0;
    /** @type {Thing} Numbered from 0, as an array whose methods the program cannot replace. */
    this.exitListeners = bare({ length: 0 });
    /** @type {Thing} Whether each descriptor is open, as the program sees it. */
    this.isOpen = bare({ 0: true, 1: true, 2: true });
    /** @type {Thing} The standard streams that were asked for, by descriptor. */
    this.streams = bare();
    this.module = module;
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
        apply(this.exitListeners[index], this.programProcess, [this.exitCode ?? 0]);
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

  /**
   * A crash is told as such, since one that a new process does not repeat shows that the program is flaky.
   * @param {unknown} error
   */
  noteUncaughtError(error) {
    if (this.stage === "over") {
      // The error is the runner's own.
      process.exit(1);
    }
    // A listener could still change the status, and the stack may be smaller here.
    const isOverflow = types.isNativeError(error) && error.message === "Maximum call stack size exceeded";
    if (this.stage === "running" && this.exitListeners.length === 0 && !isOverflow) {
      this.stage = "exited";
      this.status = UNCAUGHT_ERROR_STATUS;
    } else if (this.stage !== "exited") {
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

module.exports = { Case, EXIT, STDERR, STDIN, STDOUT };
