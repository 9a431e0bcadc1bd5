// Builds the site, and prints its robots.txt. The endpoint must be prerendered.
import { readFileSync } from 'node:fs'
import { build } from 'astro'

await build({ logLevel: 'silent' })
process.stdout.write(readFileSync('dist/robots.txt'))
