from robots_hook.commands.cli.process import run

raise SystemExit(run())
