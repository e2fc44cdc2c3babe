// The harness's requests, and the replies to them.
"use strict";

const fs = require("fs");

const { Buffer, process } = require("./basics.cjs");

const RAN = 0;
const UNFIT = 1;
const DECLINED = 2;
const MAX_REQUEST_BYTES = 4096;
/** A request starts with its length. */
const REQUEST_HEADER_BYTES = 4;

/** @type {(address: string) => number} On Windows the address is a pipe's path. */
const descriptorOf = (address) => (/^\d+$/.test(address) ? Number(address) : fs.openSync(address, "r+"));

const [requests, replies] = String(process.env.BANRYE_WARM).split(" ").map(descriptorOf);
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

module.exports = { awaitRequest, DECLINED, RAN, refuse, reply };
