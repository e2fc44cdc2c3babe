// The program's files and standard streams.
"use strict";

const fs = require("fs");

const { apply, assign, bare, console, defineProperty, process, setImmediate } = require("./basics.cjs");
const { refuse } = require("./channel.cjs");
const { intercepted } = require("./forbidden.cjs");
const { Case, STDERR, STDIN, STDOUT } = require("./case.cjs");

/** @typedef {import("./basics.cjs").Thing} Thing */

/**
 * Lets the program at a path, or at a descriptor of its own.
 * @param {unknown} file
 */
function admit(file) {
  Case.current.demandAlive();
  const { isOpen } = Case.current;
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
  Case.current.isOpen[descriptor] = true;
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
  Case.current.isOpen[descriptor] = false;
}

/**
 * Calls back in a later turn of the event loop, as the thread pool would, but wakes no thread.
 * @type {(work: () => unknown, callback: (error: unknown, result?: unknown) => void) => void}
 */
function inLaterTurn(work, callback) {
  setImmediate(() => {
    if (Case.current.isAlive()) {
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
  if (Case.current.isAlive() && this.fd === STDOUT && chunk.includes(__dirname)) {
    // It is a stack trace, whose last frames differ in a new process.
    Case.current.stage = "declined";
  }
  if (Case.current.isAlive()) {
    apply(realStdout._write, this, [chunk, encoding, callback]);
  }
}

/**
 * Makes the stream as Node does, when a case first asks for it.
 * @param {number} descriptor
 */
function standardStream(descriptor) {
  const { streams } = Case.current;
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

module.exports = {
  closeSync,
  createReadStream,
  onAdmittedFile,
  openSync,
  OutputStream,
  redirectStandardStreams,
};
