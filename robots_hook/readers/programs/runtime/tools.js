// What a framework's file builds its text with, and the entry point.
const list = (value) => (isArray(value) ? value : value == null ? [] : [value])
const isPlain = (value) => typeof value === 'object' && value !== null && !isArray(value)

const tools = {
  OFF: Symbol(), // what a plug-in that writes no robots.txt gives
  unknown: (name) => unknown(name),
  notRead,
  isUnknown,
  isUnset,
  isArray,
  isPlain,
  equal,
  test,
  list,
  entry: (table, key) => table[keyIn(table, key)],
  provide: (values) => Object.assign(run.provided, values),
  // The exports of a module, or with `?raw` a file's text. Undefined where there is no such file.
  load: (source) => {
    const found = instance(run.path).load(source)
    return found instanceof Instance ? (source.endsWith('?raw') ? found.required() : found.namespace()) : undefined
  },

  // A configuration's value, through promises, functions and the wrappers of packages.
  async unwrapped(value, ...given) {
    for (let depth = 0; depth < 50; depth++) {
      if (calls.has(value)) {
        const inner = calls.get(value).values.find((each) => isPlain(each) || calls.has(each) || (typeof each === 'function' && !names.has(each)))
        if (inner === undefined) return value
        value = inner
      } else if (typeof value === 'function' && !names.has(value)) value = value(...given)
      else if (value instanceof Promise) value = await value
      else return value
    }
    return value
  },

  // A setting as JSON, in which what is not known is the mark NOT_READ.
  setting(value, keys) {
    for (const key of keys) {
      if (holdsUnknown(value) || value == null) break
      value = value[key] ?? (isPlain(value) && Object.keys(value).some(hasMark) ? NOT_READ : undefined)
    }
    const known = (each) => {
      if (holdsUnknown(each) || typeof each === 'function') return NOT_READ
      if (isArray(each)) return each.map(known)
      return isPlain(each) ? Object.fromEntries(Object.entries(each).map(([key, one]) => [key, known(one)])) : each
    }
    return stringify(known(value) ?? null)
  },

  // A line for what the source says and crawlers do not get.
  unserved: (owner, property, why) => `#${__mark(`${literals.get(owner) ?? ''}...${property}`)}\ufdd6${why}\n`,

  // The arguments of the call of a package's plug-in in a list. Undefined where there is none.
  plugin(plugins, source) {
    const found = list(plugins).flat(5).find((each) => calls.has(each) && packages.get(calls.get(each).callee) === source)
    return found && calls.get(found).values
  },

  // The lines for a property of an object. `spell` gives the text of each value.
  lines(key, owner, property, values = owner[property], spell = String) {
    const mark = (at) => __mark(`${literals.get(owner) ?? ''}.${literals.get(values) ?? ''}.${at}.${property}`)
    const whole = names.has(values) && /allow$/i.exec(key) ? '\ufdd4' : ''
    const text = (value) => (holdsUnknown(value) ? String(value) : spell(value))
    return list(values).map((value, at) => `${key}${mark(at)}: ${text(value)}${whole}\n`).join('')
  },

  // The text of each object in a property. An unknown one, or one spread into it, hides rules.
  each(owner, property, write, items = owner[property]) {
    const hidden = (value) => `${__mark(`${literals.get(owner) ?? ''}...${property}`)}${value}\n`
    return list(items).map((item) => {
      if (holdsUnknown(item)) return hidden(item)
      return write(item) + Object.keys(item).filter(hasMark).map(hidden).join('')
    }).join('')
  },

  // A handler's answer: text, or a Response that it returns or throws.
  async answer(handle) {
    let answer
    try {
      answer = await handle()
    } catch (error) {
      if (!(error instanceof Response)) throw error
      answer = error
    }
    if (names.has(answer) ? /redirect\(/i.exec(show(answer)) : /^30\d$/.exec(answer?.status)) throw new Error('a redirect')
    if (holdsUnknown(answer) || typeof answer === 'string') return answer
    if (answer?.body === undefined) throw new TypeError('the handler gives no text')
    if (typeof answer.status === 'number' && answer.status !== 200) run.status = answer.status
    return answer.body
  },
  setStatus: (status) => void (run.status = typeof status === 'number' ? status : 200),
}

// Run `work` on a module's exports, and hand its text to the host.
globalThis.__run = async (work, options) => {
  run = {
    ...options,
    names: [], numbers: new PlainMap(), pinned: new PlainMap(), decided: new PlainMap(), assigned: new PlainMap(),
    instances: new PlainMap(), loops: new PlainSet(), tables: [], catchers: 0, status: 200,
    provided: { dedent, 'ts-dedent': dedent, stripIndent: dedent, stripIndents: dedent, URL },
  }
  const result = {}
  try {
    // The module starts when it is first read, which is after `work` has provided its names.
    const exports = new Proxy({}, { get: (_, name) => instance(run.path).namespace()[name] })
    const text = await work(exports, tools)
    if (text !== tools.OFF && !holdsUnknown(text) && typeof text !== 'string') throw new TypeError('it gives no text')
    if (text !== tools.OFF) result.text = String(text).toWellFormed()
  } catch (error) {
    result.error = error === null ? 'InternalError: out of memory' : part.call(plain(String(error)), 0, 200).toWellFormed()
  }
  const { site, status, isRepeated } = run
  host(stringify(['finish', { ...result, names: run.names, site, status, isRepeated }]))
}

// Start afresh for another question, which needs other statements.
globalThis.__forget = () => {
  needed.clear()
  for (const each of modules.values()) each.statements.clear(), each.sources.clear()
}
