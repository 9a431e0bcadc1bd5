// Modules. Of each, only the statements that are needed run, and they run in their order.
const SHARED_STATE = 'a function fills a value that is read'
const modules = new PlainMap() // what program.py tells of each
const compiled = new PlainMap()
const compile = eval

const owns = (table, key) => Reflect.getOwnPropertyDescriptor(table, key) !== undefined
const isName = (key) => typeof key === 'string'
const visible = () => ({ configurable: true, enumerable: true })

class Instance {
  constructor(path) {
    if (!modules.has(path)) modules.set(path, { ...ask('module', path), sources: new PlainMap(), statements: new PlainSet(), barrel: new PlainMap() })
    this.path = path
    this.facts = modules.get(path)
    this.values = new PlainMap()
    this.started = new PlainSet()
    this.module = { exports: {} }
    this.isCommon = !Object.keys(this.facts.exports).length && !this.facts.stars.length
    const own = {
      __proto__: null,
      require: (source) => this.load(source).required(),
      __import: async (source) => this.load(source).namespace(),
    }
    this.scope = new Proxy({}, {
      has: (_, name) => owns(this.facts.bindings, name) || !(name in globalThis),
      get: (_, name) => (isName(name) ? (owns(this.facts.bindings, name) ? this.read(name) : (own[name] ?? this.read(name))) : undefined),
      set: (_, name, value) => !!this.values.set(name, value),
    })
  }

  start() {
    const { facts } = this
    const isShared = needed.has(SHARED_STATE)
    for (const [source, hasNames] of facts.imports) {
      if (!hasNames || isShared || facts.sources.has(source)) this.load(source)
    }
    this.isStarting = true
    const due = [...facts.statements, ...facts.always, ...(isShared ? facts.callers : [])]
    for (const number of due.sort((a, b) => a - b)) this.execute(number)
    this.isStarting = false
  }

  want(number) {
    need(`${number} ${this.path}`)
    this.facts.statements.add(number)
  }

  execute(number) {
    if (this.started.has(number)) return
    this.started.add(number)
    const [key, site] = [`${number} ${this.path}`, run.site]
    if (!compiled.has(key)) compiled.set(key, compile(ask('statement', this.path, number)))
    compiled.get(key)(this.scope)
    run.site = site
  }

  read(name) {
    const { facts } = this
    const binding = owns(facts.bindings, name) ? facts.bindings[name] : undefined
    const isCommon = binding === undefined && (name === 'module' || name === 'exports')
    const changed = isCommon ? 'module' : name
    if (owns(facts.effects, changed)) for (const number of facts.effects[changed]) this.want(number)
    if (owns(facts.filled, name)) need(SHARED_STATE)
    if (isArray(binding)) return this.load(binding[0]).get(binding[1], name)
    if (binding !== undefined && !this.started.has(binding)) {
      const isHoisted = facts.hoisted.includes(binding)
      if (!isHoisted) this.want(binding)
      if (isHoisted || run.isRepeated || !this.isStarting) this.execute(binding)
    }
    if (this.values.has(name)) return this.values.get(name)
    if (owns(facts.vars, name)) return undefined
    if (binding !== undefined) throw new ReferenceError(`${name} is read before it has a value`)
    if (isCommon) return name === 'module' ? this.module : this.module.exports
    return owns(run.provided, name) ? run.provided[name] : unknown(name)
  }

  load(source) {
    if (holdsUnknown(source)) return foreign(show(source))
    const { sources } = this.facts
    if (!sources.has(source)) {
      sources.set(source, ask('repository', 'resolve', this.path, source))
      if (sources.get(source)) need(`${source} from ${this.path}`)
    }
    return sources.get(source) === null ? foreign(source) : instance(sources.get(source))
  }

  // What barrels.py tells of this module's `export * from`. The modules there that have a part in the run start.
  barrel(question, ...values) {
    const told = (...asked) => {
      const key = stringify(asked)
      if (!this.facts.barrel.has(key)) this.facts.barrel.set(key, ask('repository', asked[0], this.path, ...asked.slice(1)))
      return this.facts.barrel.get(key)
    }
    if (!this.hasStartedMembers) {
      this.hasStartedMembers = true
      const isShared = needed.has(SHARED_STATE)
      for (const [path, alwaysLoads] of told('members')) if (alwaysLoads || isShared || modules.has(path)) instance(path)
    }
    return told(question, ...values)
  }

  // The module that declares an exported name.
  owner(name) {
    if (owns(this.facts.exports, name)) return this
    const path = this.facts.stars.length ? this.barrel('owner', name) : null
    if (path && !modules.has(path)) need(`${name} from ${path}`)
    return path && instance(path)
  }

  exportedNames() {
    if (this.isCommon) return Object.keys(this.required())
    return (this.facts.stars.length ? [...this.barrel('names')] : Object.keys(this.facts.exports)).sort()
  }

  // `alias` is the name under which it is imported. Such an import must exist.
  get(name, alias) {
    if (name === '*') return this.namespace()
    if (this.isCommon) {
      const whole = this.required()
      if (name === 'default') return !names.has(whole) && whole?.__esModule ? whole.default : whole
      return names.has(whole) || name in Object(whole) || !alias ? whole[name] : notRead(name)
    }
    const owner = this.owner(name)
    if (owner) return owner.read(owner.facts.exports[name])
    const mayBeOfPackage = this.facts.stars.length && this.barrel('has package')
    return mayBeOfPackage && name !== 'then' ? unknown(name) : alias && notRead(name)
  }

  namespace() {
    const keys = () => this.exportedNames()
    return new Proxy({}, {
      get: (_, name) => (isName(name) && name !== 'then' ? this.get(name) : undefined),
      has: (_, name) => keys().includes(name),
      ownKeys: keys,
      getOwnPropertyDescriptor: (_, name) => (this.isCommon || (isName(name) && this.owner(name)) ? visible() : undefined),
    })
  }

  required() {
    const { facts } = this
    if ('json' in facts) return (this.data ??= parse(facts.json))
    if ('text' in facts) return run.isMarked ? facts.marked : facts.text
    if (facts.isOpaque) return notRead(this.path)
    return this.isCommon ? this.read('module').exports : this.namespace()
  }
}

function instance(path) {
  if (!run.instances.has(path)) {
    run.instances.set(path, new Instance(path))
    run.instances.get(path).start()
  }
  return run.instances.get(path)
}

// A package is an unknown, but for the few names that the framework or web.js provides.
function foreign(source) {
  const provided = (name) => (owns(run.provided, name) ? run.provided[name] : undefined)
  const imported = (name) => {
    const value = unknown(name)
    return names.has(value) ? (packages.set(value, source), value) : value
  }
  const whole = () => provided(source) ?? new Proxy(imported(source), { get: (all, name) => (isName(name) ? get(name) : all[name]) })
  const get = (name, alias) => {
    if (name === 'then') return undefined
    if (name === 'default' || name === '*') return provided(source) ?? (name === '*' ? whole() : imported(alias ?? source))
    return provided(name) ?? imported(name)
  }
  return { get, namespace: whole, required: whole }
}
