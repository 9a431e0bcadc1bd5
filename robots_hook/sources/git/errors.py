"""Git's complaints as one line."""

from robots_hook.errors import CheckError


def failure(command: str, error_output: str) -> CheckError:
    lines = error_output.strip().splitlines() or ["no reason given"]
    reason = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[0])
    return CheckError(f"git {command} failed: {reason.removeprefix('fatal: ')}")
