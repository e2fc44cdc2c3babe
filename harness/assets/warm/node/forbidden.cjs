// Stand-ins for what the program may not use.
"use strict";

const { bare, defineProperty, isThing, owns, Proxy, words } = require("./basics.cjs");
const { refuse } = require("./channel.cjs");

/** @typedef {import("./basics.cjs").Thing} Thing */

/** Has every trap that a proxy can have. */
const REFUSES_ALL = new Proxy({}, { get: () => refuse });
const FORBIDDEN_FUNCTION = new Proxy(function () {}, REFUSES_ALL);
const FORBIDDEN_OBJECT = new Proxy({}, REFUSES_ALL);
const UNREAD = { value: FORBIDDEN_OBJECT, enumerable: true };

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
    for (const key of Object.getOwnPropertyNames(level)) {
      // Even a look at `process.title` aborts Node in a Windows console that has none.
      const descriptor = key === "title" ? UNREAD : Object.getOwnPropertyDescriptor(level, key);
      if (descriptor && !owns(copy, key)) {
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

module.exports = { FORBIDDEN_FUNCTION, FORBIDDEN_OBJECT, intercepted, restricted };
