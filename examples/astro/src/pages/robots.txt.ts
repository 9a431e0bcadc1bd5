import type { APIRoute } from 'astro'

const groups = [
  'User-agent: *\nDisallow: /admin/',
]

export const GET: APIRoute = () => new Response(groups.join('\n\n') + '\n')
