// Loading a solution, and putting its errors into words.
"use strict";

const modules = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const SOURCE = "users-code.js"; // What a stack trace calls the user's file.
const FIRST_WITHOUT_TRANSFORM = 26;
const LIBRARIES = {
  // What LeetCode provides without an import. They work here too, wherever they are installed.
  lodash: ["_"],
  "@datastructures-js/queue": ["Queue"],
  "@datastructures-js/deque": ["Deque"],
  "@datastructures-js/stack": ["Stack"],
  "@datastructures-js/heap": ["Heap", "MinHeap", "MaxHeap"],
  "@datastructures-js/priority-queue": ["PriorityQueue", "MinPriorityQueue", "MaxPriorityQueue"],
};
// JavaScript has no error for a bad index. This is what reading a row that is not there looks like.
const MISSING_ROW = /^Cannot (?:read|set) properties of undefined \((?:reading|setting) '-?\d+'\)/;

// What LeetCode's Node has and Node 20 lacks, by the object that gains it.
const LEETCODES_NODE = 22;
const ITERATORS = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
const NEW_METHODS = [
  ["Object", Object, "groupBy"],
  ["Map", Map, "groupBy"],
  ["Array", Array, "fromAsync"],
  ["Promise", Promise, "withResolvers"],
  ["Set", Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom"],
  ["Iterator", ITERATORS, "map filter take drop flatMap reduce toArray forEach some every find"],
];
let lastMissing = null; // The last of those that the solution asked for, and did not get.

/** This machine lacks something that LeetCode has, so there is no verdict. */
class Lack extends Error {}

class Solution {
  constructor(settings) {
    this.settings = settings;
    this.sourceMap = null;
    this.solve = null;
  }

  /** Loads the solution. Returns nothing, or the message and the line of an error. */
  load() {
    const { path: file, name, source, lookUp, types } = this.settings;
    const module = { exports: {} };
    const lookUps = [() => module.exports[name], () => module.exports];
    const scope = {
      require: this.requireBeside(file),
      module,
      exports: module.exports,
      __filename: file,
      __dirname: path.dirname(file),
      minejudgeFound: (found) => lookUps.splice(-2, 0, found),
    };
    provideLibraries(scope.require);
    watchMissingMethods();
    const { exit } = process;
    process.exit = () => {
      throw new Error("it calls process.exit");
    };
    try {
      const whole = `${source}\n;minejudgeFound(() => ${lookUp});`;
      const script = types ? this.withoutTypes(whole) : whole;
      vm.compileFunction(script, Object.keys(scope), { filename: SOURCE })(...Object.values(scope));
    } catch (error) {
      return this.describe(error);
    } finally {
      process.exit = exit;
    }
    this.solve = lookUps.map(tried).find((found) => typeof found === "function");
    return this.solve ? null : { words: `${name} must be defined at the top level of the file` };
  }

  requireBeside(file) {
    const beside = modules.createRequire(file);
    return (name) => {
      try {
        return beside(name);
      } catch (error) {
        if (error.code !== "MODULE_NOT_FOUND") throw error;
        if (name.startsWith(".")) return beside(`${name}.ts`);
        const isLeetCodes = Object.keys(LIBRARIES).some((each) => `${name}/`.startsWith(`${each}/`));
        const words = `the library ${name} is not installed; run npm install ${isLeetCodes ? "--global " : ""}${name}`;
        throw new (isLeetCodes ? Lack : Error)(words, { cause: error });
      }
    };
  }

  /** Removes TypeScript's types. Blanking them keeps the lines; a transform needs a source map. */
  withoutTypes(source) {
    try {
      return modules.stripTypeScriptTypes(source, { sourceUrl: SOURCE });
    } catch (error) {
      if (error.code !== "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX") throw error;
    }
    if (parseInt(process.versions.node) >= FIRST_WITHOUT_TRANSFORM) {
      throw new Lack("this Node cannot run all of this TypeScript; Node 22.13 to 25 can");
    }
    const script = modules.stripTypeScriptTypes(source, { mode: "transform", sourceMap: true, sourceUrl: SOURCE });
    const map = Buffer.from(script.slice(script.lastIndexOf("base64,") + 7), "base64");
    this.sourceMap = new modules.SourceMap(JSON.parse(map.toString()));
    return script;
  }

  describe(error) {
    if (error instanceof Lack) return { kind: "lacking", words: error.message, place: this.lineOf(error) };
    const feature = missingFeatureBehind(error);
    if (feature) {
      const lack = `LeetCode's Node ${LEETCODES_NODE} has and Node ${process.versions.node} lacks`;
      const words = `it uses ${feature}, which ${lack}: install Node ${LEETCODES_NODE} or newer`;
      return { kind: "lacking", words, place: this.lineOf(error) };
    }
    const isError = error instanceof Error;
    const words = isError ? `${error.name}: ${error.message.split("\n")[0]}` : `threw ${tried(() => String(error))}`;
    let kind = "other";
    if (isError && error.message.startsWith("Maximum call stack")) kind = "stack";
    else if (isError && MISSING_ROW.test(error.message)) kind = "index";
    const isDenied = error?.code === "EACCES" && process.env.MINEJUDGE_GUARDS.includes("files");
    const helper = this.helperBehind(error);
    return { kind, words: helper + words.slice(0, 500), helper, place: this.lineOf(error), guard: isDenied ? "files" : null };
  }

  /** Names the file and the line of an error that arose in one of the solution's helpers. */
  helperBehind(error) {
    const folder = path.dirname(this.settings.path) + path.sep;
    const inner = String(error?.stack).split(SOURCE)[0].split("\n");
    const frame = inner.find((each) => each.includes(folder) && !each.includes("node_modules"));
    const found = frame?.slice(frame.indexOf(folder) + folder.length).match(/^(.*?):(\d+)/);
    return found ? `in ${found[1]}, line ${found[2]}: ` : "";
  }

  lineOf(error) {
    const found = String(error?.stack).match(/users-code\.js:(\d+)(?::(\d+))?/);
    if (!found) return null;
    const [line, column] = [Number(found[1]), Number(found[2] ?? 1)];
    const original = this.sourceMap?.findEntry(line - 1, column - 1).originalLine;
    return original === undefined ? line : original + 1;
  }
}

function tried(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** A missing method stays undefined and can be filled in, but asking for it is noticed. */
function watchMissingMethods() {
  for (const [title, holder, names] of NEW_METHODS) {
    for (const name of names.split(" ").filter((name) => !(name in holder))) {
      Object.defineProperty(holder, name, {
        configurable: true,
        get() {
          lastMissing = { title, name };
          return undefined;
        },
        set(value) {
          Object.defineProperty(this, name, { value, writable: true, configurable: true });
        },
      });
    }
  }
}

/** Names the feature of a newer Node whose absence caused an error, if there is one. */
function missingFeatureBehind(error) {
  if (error instanceof ReferenceError && error.message === "Iterator is not defined") return "Iterator";
  const isMissing = error instanceof TypeError && error.message.includes(`.${lastMissing?.name} is not a function`);
  return lastMissing && isMissing ? `${lastMissing.title}.${lastMissing.name}` : null;
}

function provideLibraries(require) {
  for (const [library, names] of Object.entries(LIBRARIES)) {
    for (const name of names) {
      const keep = (value) => Object.defineProperty(globalThis, name, { value, writable: true })[name];
      const get = () => keep(name === "_" ? require(library) : require(library)[name]);
      Object.defineProperty(globalThis, name, { configurable: true, get, set: keep });
    }
  }
}

module.exports = { Solution };
