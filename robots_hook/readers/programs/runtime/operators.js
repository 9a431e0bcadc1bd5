// What translate.py writes into a program in place of its operators and literals.
const literals = new WeakMap() // objects and arrays, each with the number of its node
const waiting = new WeakMap() // the work of deferred values, and the getters of such properties, each with its site
let steps = 0

// Code is run only once something reads its result. That run is then out of order, and is repeated.
function need(key) {
  if (!needed.has(key)) run.isRepeated = true
  needed.add(key)
}
const needed = new PlainSet()

function defer(owner, key, work) {
  let known
  const get = () => (need(waiting.get(work)), (known ??= [work()])[0])
  waiting.set(get, work)
  const set = (value) => Reflect.defineProperty(owner, key, { value, writable: true })
  Reflect.defineProperty(owner, key, { get, set, enumerable: true, configurable: true })
}

const OPERATORS = {}
const operate = (one, sign, other) => {
  if (anyUnknown([one, other])) return unknown(`${show(one)} ${sign} ${show(other)}`)
  return (OPERATORS[sign] ??= new Function('a', 'b', `return a ${sign} b`))(one, other)
}

Object.assign(globalThis, {
  window: undefined,
  document: undefined,
  __unknown: (name) => unknown(name),
  __notRead: notRead,
  __test: test,
  __eq: equal,
  __loose: (one, other) => {
    if (!anyUnknown([one, other])) return one == other
    const [setting, value] = holdsUnknown(one) ? [one, other] : [other, one]
    if (value == null) return isUnset(setting)
    return typeof value === 'string' ? equal(setting, value) : test(operate(setting, '==', value))
  },
  __operate: operate,
  __sign: (sign, value) => (holdsUnknown(value) ? unknown(sign + show(value)) : sign === '-' ? -value : sign === '+' ? +value : ~value),
  __in: (key, table) => keyIn(table, key) in table,
  __keep: (value) => {
    const holds = test(value)
    run.kept = holds || !isUnknown(value) ? value : isVariable(value) && !isUnset(value) ? '' : undefined
    return holds
  },
  __keepTrue: (value) => test((run.kept = value)),
  __keepSet: (value) => !isUnset((run.kept = value)),
  __kept: () => run.kept,
  __isMissing: (value) => names.has(value) && isUnset(value),
  // An object to take apart, whose unknown properties may be missing, so that their defaults apply.
  __withDefaults: (whole, keys) => {
    if (Object(whole) !== whole) return whole
    const get = (_, key) => (keys.includes(key) && __isMissing(whole[key]) ? undefined : whole[key])
    return new Proxy({}, { get, ownKeys: () => Object.keys(whole), getOwnPropertyDescriptor: () => ({ configurable: true, enumerable: true }) })
  },
  __same: (value) => value,
  __typeof: (value) => {
    if (!names.has(value)) return typeof value
    if (isVariable(value)) return isUnset(value) ? 'undefined' : 'string'
    return /^(?:process|import\.meta)(?:\.env)?$/.test(show(value)) ? 'object' : unknown(`typeof ${show(value)}`)
  },
  __measured: (value) => {
    const isLonger = (each) => holdsUnknown(each) && show(each).includes('each ')
    return hasMark(value) || (isArray(value) && value.length < 99 && value.some(isLonger)) ? unknown(show(value)) : value
  },
  // A loop on an unknown stands for one pass.
  __loop: (site, value) => (isUnknown(value) ? !run.loops.delete(site) && !!run.loops.add(site) : value),
  __table: (table) => (table != null && run.tables.push(table), table),
  __key: (key) => keyIn(run.tables.pop(), key),
  __settled: (value, source) => (value instanceof Promise ? notRead(source) : value),
  __catchers: (change) => void (run.catchers += change),
  __caught: async (work) => {
    run.catchers++
    try { return await work() } finally { run.catchers-- }
  },
  // A package's function that is called only for its effect may change what it is given.
  __discard: (result) => {
    for (const value of calls.has(result) && !/^(?:console|log|logger)\./.test(show(result)) ? calls.get(result).values.slice(0, 1) : []) {
      if (!literals.has(value) || !Object.isExtensible(value)) continue
      if (isArray(value)) value.push(notRead(show(result)))
      else for (const key of Object.keys(value)) Reflect.defineProperty(value, key, { value: notRead(show(result)) })
    }
  },
  __mark: (site) => (run.isMarked ? `\ufdd2${site}\ufdd3` : ''),
  __step: (site) => {
    run.site = site
    if (run.isStopped) stop()
    if (++steps % 1000 === 0) ask('spend', 1000, site)
  },
  __isNeeded: (site, callsImport) => needed.has(site) || (callsImport && needed.has(SHARED_STATE)),
  __deferred: (site, callsImport, work) => (__isNeeded(site, callsImport) ? work() : (waiting.set(work, site), work)),
  // A local constant holds its work until it is read. Where something would catch a throw, the work may be there for that.
  __constant: (value) => (waiting.has(value) && run.catchers ? __read(value) : value),
  __read: (value) => {
    if (!waiting.has(value)) return value
    need(waiting.get(value))
    return (value.known ??= [value()])[0]
  },
  // Put off a statement that only sets these properties. True where it is put off.
  __postponed: (site, owner, keys) => {
    if (needed.has(site) || !isPlain(owner) || Object.getPrototypeOf(owner) !== Object.prototype) return false
    for (const key of keys) {
      const old = Object.getOwnPropertyDescriptor(owner, key)
      const work = () => (old?.get ? old.get() : old?.value)
      waiting.set(work, site)
      defer(owner, key, work)
    }
    return true
  },
  // The properties of an object to spread, without reading those that are deferred.
  __spread: (whole) => {
    if (names.has(whole) || Object(whole) !== whole) return whole
    const held = (key) => waiting.get(Object.getOwnPropertyDescriptor(whole, key).get) ?? whole[key]
    return Object.fromEntries(Object.keys(whole).map((key) => [key, held(key)]))
  },
  __literal: (site, value) => {
    literals.set(value, site)
    for (const key of isArray(value) ? [] : Object.keys(value)) {
      const work = Object.getOwnPropertyDescriptor(value, key).value
      if (waiting.has(work)) defer(value, key, work)
    }
    return value
  },
})
