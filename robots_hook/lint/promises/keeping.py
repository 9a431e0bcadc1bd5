"""Whether a source keeps a promise: it holds, it is broken, or that is not known."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from robots_hook.config.settings import Promise
from robots_hook.lint.promises.breaches import breaches
from robots_hook.lint.promises.coverage import promises_of
from robots_hook.lint.rule import RuleContext
from robots_hook.lint.violation import Violation


class Doubt(NamedTuple):
    """Why a promise is not known to hold, and what would settle it."""

    why: str
    remedy: str
    is_unserved: bool = False  # else it is gone, or is not fully read


class Keeping(NamedTuple):
    breaches: Sequence[Violation] = ()
    doubt: Doubt | None = None  # only where there is no breach

    @property
    def holds(self) -> bool:
        return not self.breaches and not self.doubt


def keeping(
    context: RuleContext,
    promise: Promise,
    bound: Callable[[str], Sequence[RuleContext]] = lambda key: (),
) -> Keeping:
    """Judge one promise. A breach is old if a version that `bound` gives for its crawler had it."""
    found = [] if context.obstacle else list(breaches(context, promise, bound))
    return Keeping(found) if found else Keeping(doubt=doubt_about(context))


def doubt_about(context: RuleContext) -> Doubt | None:
    """Why no promise can be said to hold by a source. None if it is served and fully read."""
    if not context.exists:
        fate = context.comparison.fate
        if fate and fate.is_loss:
            return Doubt(fate.why, fate.remedy)
        return Doubt("the site no longer serves its source", "bring the source back")
    if unserved := context.side.site.unserved:
        why = f"{context.side.site.server} {unserved.verb} this file"
        return Doubt(why, unserved.remedy, is_unserved=True)
    to_be_read = "write the rules as one constant text, or check them with `--render CMD PATH`"
    if context.obstacle:
        return Doubt("the source cannot be read", to_be_read)
    if not context.document.is_fully_read:
        return Doubt("the source is only partly read", to_be_read)
    return None


def was_already_unknown(context: RuleContext, promise: Promise) -> bool:
    """Whether the same was promised before the change, and was not known then either."""
    for version in context.earlier:
        for earlier in promises_of(version):
            if (
                version.exists
                and earlier.claim == promise.claim
                and keeping(version, earlier).doubt
            ):
                return True
    return False
