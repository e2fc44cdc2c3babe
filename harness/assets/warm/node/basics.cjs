// Small helpers, and Node's own built-ins as they were before the program ran.
"use strict";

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
/** @type {(thing: Thing, key: PropertyKey) => PropertyDescriptor} */
const descriptorOf = (thing, key) => getOwnPropertyDescriptor(thing, key) ?? {};

module.exports = {
  apply,
  assign,
  bare,
  Buffer,
  console,
  construct,
  create,
  defineProperty,
  deleteProperty,
  descriptorOf,
  getOwnPropertySymbols,
  getPrototypeOf,
  is,
  isThing,
  keys,
  ownKeys,
  owns,
  performance,
  process,
  Proxy,
  setImmediate,
  words,
};
