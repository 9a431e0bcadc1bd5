// Prints what app/robots.ts serves, through Next's own serialiser, without a build.
require('tsx/cjs')
const { resolveRobots } = require('next/dist/build/webpack/loaders/metadata/resolve-route-data')

Promise.resolve(require('./app/robots.ts').default())
  .then((robots) => process.stdout.write(resolveRobots(robots)))
