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
const mayBePinned = new PlainMap() // for each name of an unknown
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
const plain = (text) => {
  if (position.call(text, '\ufdd2') >= 0) text = text.replace(/\ufdd2.*?\ufdd3/g, '')
  return hasMark(text) ? text.replace(/\ufdd0(\d+)\ufdd1/g, (_, n) => run.names[n]) : text
}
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
  if (!mayBePinned.has(name)) mayBePinned.set(name, ask('may be pinned', name))
  if (mayBePinned.get(name)) {
    if (!run.pinned.has(name)) run.pinned.set(name, ask('pinned', name, run.site))
    if (run.pinned.get(name) !== null) return run.pinned.get(name)
  }
  return new Unknown(name, isSettled).proxy
}

// The members that an unknown has of its own, each from that unknown. As a list, it stands for one pass.
const OWN_MEMBERS = {
  map: (self) => (work) => [work(self.item(), 0)],
  flatMap: (self) => (work) => [work(self.item(), 0)].flat(),
  forEach: (self) => (work) => void work(self.item(), 0),
  filter: (self) => () => self.proxy,
  then: (self) => (self.isSettled ? undefined : (...next) => Promise.resolve(self.settled()).then(...next)),
  [Symbol.iterator]: (self) => function* () { yield self.item() },
  [Symbol.toPrimitive]: (self) => () => self.text(),
  toString: (self) => () => self.text(),
  __proto__: null,
}

// An unknown is a proxy, and this is its handler. A run makes hundreds, so they share their code.
class Unknown {
  constructor(name, isSettled) {
    this.name = name
    this.isSettled = isSettled
    this.proxy = new Proxy(function () {}.bind(), this)
    names.set(this.proxy, name)
  }

  item() { return unknown(`each ${this.name}`) }
  text() { return run.decided.get(this.name) ?? markOf(this.name) }

  settled() {
    const value = unknown(this.name, true)
    if (calls.has(this.proxy) && names.has(value)) calls.set(value, calls.get(this.proxy))
    return value
  }

  called(values) {
    const result = mayFail(`${this.name}(${showAll(values)})`)
    if (names.has(result)) calls.set(result, { callee: this.proxy, values })
    return result
  }

  get(_, key) {
    if (key in OWN_MEMBERS || typeof key === 'symbol') return OWN_MEMBERS[key]?.(this)
    const known = run.decided.get(this.name)
    if (known !== undefined) return typeof known[key] === 'function' ? known[key].bind(known) : known[key]
    const whole = `${this.name}.${key}`
    return run.assigned.has(whole) ? run.assigned.get(whole) : unknown(hasMark(key) ? `${this.name}[${plain(key)}]` : whole)
  }

  set(_, key, value) { return !!run.assigned.set(`${this.name}.${String(key)}`, value) }
  has(_, key) { return !isUnset(unknown(`${this.name}.${String(key)}`)) }
  ownKeys() { return [markOf(`each key of ${this.name}`)] }
  getOwnPropertyDescriptor() { return { configurable: true, enumerable: true } }
  apply(_, self, values) { return this.called(values) }
  construct(_, values) { return Object(this.called(values)) }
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
