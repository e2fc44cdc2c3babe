// Finds the objects that outlive a case, and puts them back after each.
"use strict";

const {
  apply,
  bare,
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
  Proxy,
  words,
} = require("./basics.cjs");
const { refuse } = require("./channel.cjs");
const { FORBIDDEN_FUNCTION, FORBIDDEN_OBJECT, intercepted } = require("./forbidden.cjs");

/** @typedef {import("./basics.cjs").Thing} Thing */

/** @type {Set<any>} */
const sharedThings = new Set();
const isShared = sharedThings.has.bind(sharedThings);
/** @type {Set<unknown>} Setters of shared objects that keep their value in the case. */
const settersForOneCase = new Set();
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
    if (set && configurable && !settersForOneCase.has(set)) {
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

module.exports = { guardReflection, Restorer, settersForOneCase, share, thingsInReach, unnamedPrototypes };
