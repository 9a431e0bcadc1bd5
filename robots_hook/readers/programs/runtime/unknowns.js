// Values that come from outside the repository, and the decisions that hang on them.
// engine.py joins the files of this folder into one function of `host`. The marks are marks.py's.
const { isArray } = Array
const { parse, stringify } = JSON
const NOT_READ = '\ufdd5'
// For our own use. builtins.js has a program's Map and Set look for unknowns among all their keys.
class PlainMap extends Map {}
class PlainSet extends Set {}
Object.assign(PlainMap.prototype, { has: Map.prototype.has, get: Map.prototype.get })
Object.assign(PlainSet.prototype, { has: Set.prototype.has })
const names = new WeakMap() // of unknowns
const calls = new WeakMap() // unknowns that a call gave, each with its callee and arguments
const packages = new WeakMap() // unknowns that were imported, each with its package
let run // the state of the run in hand

const ask = (question, ...values) => {
  const answer = parse(host(stringify([question, ...values])))
  if (answer.isStopped) stop()
  return answer.value
}

function stop() {
  run.isStopped = true // it holds even where the program catches the error
  throw new Error('stopped')
}

const markOf = (name) => {
  if (!run.numbers.has(name)) run.numbers.set(name, run.names.push(name) - 1)
  return `\ufdd0${run.numbers.get(name)}\ufdd1`
}
const { indexOf: position, slice: part } = String.prototype
const hasMark = (value) => typeof value === 'string' && position.call(value, '\ufdd0') >= 0
const plain = (text) => text.replace(/\ufdd2.*?\ufdd3/g, '').replace(/\ufdd0(\d+)\ufdd1/g, (_, n) => run.names[n])
const holdsUnknown = (value) => names.has(value) || hasMark(value)
const isUnknown = (value) => names.has(value) || (hasMark(value) && value.replace(/\ufdd0\d+\ufdd1/, '') === '')
const isVariable = (value) => names.has(value) && /^process\.env\.\w+$/.test(names.get(value))

function show(value, depth = 2) {
  if (names.has(value)) return names.get(value)
  if (typeof value === 'string') return hasMark(value) ? plain(value) : `'${plain(value)}'`
  if (Object(value) !== value) return String(value)
  if (!depth || typeof value === 'function') return '...'
  if (isArray(value)) return `[${value.slice(0, 8).map((each) => show(each, depth - 1)).join(', ')}]`
  const pairs = Object.entries(Object.getOwnPropertyDescriptors(value)).slice(0, 8)
  return `{${pairs.map(([key, { value: each, get }]) => (get ? key : `${key}: ${show(each, depth - 1)}`)).join(', ')}}`
}
const showAll = (values) => values.map((each) => show(each)).join(', ')

// The value of code that cannot be carried over. It is reported wherever a rule hangs on it.
const notRead = (name) => unknown(NOT_READ + name)

function unknown(name, isSettled = false) {
  name = part.call(name, 0, 200)
  if (!run.pinned.has(name)) run.pinned.set(name, ask('pinned', name, run.site))
  if (run.pinned.get(name) !== null) return run.pinned.get(name)
  const item = () => unknown(`each ${name}`)
  const text = () => run.decided.get(name) ?? markOf(name)
  const onePass = {
    map: (work) => [work(item(), 0)],
    flatMap: (work) => [work(item(), 0)].flat(),
    forEach: (work) => void work(item(), 0),
    filter: () => proxy,
    then: isSettled ? undefined : (...next) => Promise.resolve(like(unknown(name, true))).then(...next),
    [Symbol.iterator]: function* () { yield item() },
    [Symbol.toPrimitive]: text,
    toString: text,
    __proto__: null,
  }
  const like = (other) => (calls.has(proxy) && names.has(other) ? (calls.set(other, calls.get(proxy)), other) : other)
  const called = (values) => {
    const result = mayFail(`${name}(${showAll(values)})`)
    if (names.has(result)) calls.set(result, { callee: proxy, values })
    return result
  }
  const proxy = new Proxy(function () {}.bind(), {
    get: (_, key) => {
      if (key in onePass || typeof key === 'symbol') return onePass[key]
      const known = run.decided.get(name)
      if (known !== undefined) return typeof known[key] === 'function' ? known[key].bind(known) : known[key]
      const whole = `${name}.${key}`
      return run.assigned.has(whole) ? run.assigned.get(whole) : unknown(hasMark(key) ? `${name}[${plain(key)}]` : whole)
    },
    set: (_, key, value) => !!run.assigned.set(`${name}.${String(key)}`, value),
    has: (_, key) => !isUnset(unknown(`${name}.${String(key)}`)),
    ownKeys: () => [markOf(`each key of ${name}`)],
    getOwnPropertyDescriptor: () => ({ configurable: true, enumerable: true }),
    apply: (_, self, values) => called(values),
    construct: (_, values) => Object(called(values)),
  })
  names.set(proxy, name)
  return proxy
}

// The result of a call that leaves the repository. Where something would catch it, it may throw.
function mayFail(call) {
  if (run.catchers && !call.startsWith('console.') && decide(`${call} fails`)) throw unknown('error')
  return unknown(call)
}

const decide = (question) => ask('holds', question, run.site)
const test = (value) => (isUnknown(value) ? decide(show(value)) : !!value)
const isUnset = (value) => (names.has(value) ? ask('equals', show(value), null, run.site) : value == null)

function equal(one, other) {
  if (!holdsUnknown(one) && !holdsUnknown(other)) return one === other
  const [setting, value] = holdsUnknown(one) ? [one, other] : [other, one]
  if (holdsUnknown(value)) return show(one) === show(other) || decide(`${show(one)} === ${show(other)}`)
  if (value == null) return !(value === null && isVariable(setting)) && isUnset(setting)
  if (Object(value) === value || (hasMark(setting) && typeof value !== 'string')) return false
  if (hasMark(setting) && !ask('may equal', setting.replace(/\ufdd2.*?\ufdd3/g, ''), plain(value))) return false
  const answer = ask('equals', show(setting), typeof value === 'string' ? plain(value) : value, run.site)
  if (answer && typeof value === 'string') run.decided.set(show(setting), value)
  return answer
}

// The first of some choices that a value equals.
const NONE = Symbol()
function choose(value, choices) {
  for (const each of choices) if (equal(value, each)) return each
  return NONE
}
