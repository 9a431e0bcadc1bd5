"""An effect as the words that follow "This change", for a reader who does not know robots.txt."""

from __future__ import annotations

from collections.abc import Sequence

from robots_hook.lint.results.account import Act, Effect
from robots_hook.quoting import code, listing
from robots_hook.reports.row_words import path_words
from robots_hook.robots.crawlers.words import in_a_heading, plain_name
from robots_hook.robots.protocol.signals import PURPOSE_KEYS, TRAINING
from robots_hook.robots.protocol.tokens import EVERYONE

_WORDS = {
    Act.NOT_SERVED: "edits a file that the site does not serve, so no crawler gets its rules",
    Act.ENDS_OPT_OUT: "ends the opt-out of {purpose} for {who}{why}",
    Act.GRANTS_PATHS: "lets {who} {use}{but}",
    Act.OPENS_SITE: "opens the site to {who}",
    Act.OPENS_SITE_BUT_REFUSES: (
        "lets {who} fetch the site, though the request not to train still stands{but}"
    ),
    Act.OPENS_PATHS: "lets {who} visit {paths}, which robots.txt had closed",
    Act.CLOSES_FOR_PURPOSE: "closes the site for {purpose} to {who}{but}",
    Act.ADDS_OPT_OUT: "adds an opt-out of {purpose} for {who}{but}",
    Act.LIMITS_TO_PATHS: "limits {purpose} by {who} to {paths}{but}",
    Act.REFUSES_PATHS: "asks {who} not to {use}",
    Act.CONSENTS: "allows {purpose} for {who}{but}",
    Act.CONTRADICTS: "tells {who} both yes and no about {purpose}",
    Act.CLOSES_SITE: "asks {who} to skip the {whole}site{but}",
    Act.CLOSES_PATHS: "asks {who} to skip {paths}",
    Act.CHANGES_SIGNAL: "edits the signal on {signals} for {who}",
    Act.CHANGES_DELAY: "edits the `Crawl-delay` for {who}",
    Act.REMOVES_RECORD: "removes a {paths} line",
    Act.REPLACES_RECORD: "edits a {paths} line",
    Act.ADDS_RECORD: "adds a {paths} line",
    Act.GIVES_GROUP: "names {who}, and opens or closes nothing",
    Act.TAKES_GROUP: "no longer names {who}, and opens or closes nothing",
}
# Effects with one of these acts share a sentence, which names each of their purposes.
FOR_PURPOSES = {
    Act.CLOSES_FOR_PURPOSE: "closes the site for",
    Act.ADDS_OPT_OUT: "adds an opt-out of",
    Act.ENDS_OPT_OUT: "ends the opt-out of",
}


def effect_words(effects: Sequence[Effect]) -> str:
    """The words for one effect, or for several that have the same act of `FOR_PURPOSES`."""
    effect = effects[0]
    if len(effects) > 1:
        return _for_purposes(effects)
    paths = _paths(effect.paths)
    if effect.act is Act.ADDS_OPT_OUT and effect.purpose == "search":
        return f"asks {_who(effect)} not to use your content for search{_but(effect.exceptions)}"
    return _WORDS[effect.act].format(
        who=_who(effect),
        purpose=effect.purpose,
        paths=paths,
        use=f"train on {paths}"
        if effect.purpose == TRAINING
        else f"use {paths} for {effect.purpose}",
        but=_but(effect.exceptions),
        whole="" if effect.exceptions else "whole ",
        why=", since its two signals disagree" if effect.is_conflict else "",
        signals=listing(list(dict.fromkeys(map(_purpose_of_signal, effect.paths)))),
    )


def _for_purposes(effects: Sequence[Effect]) -> str:
    """Such as "closes the site for AI training (GPTBot and CCBot) and search (PetalBot)"."""
    tokens: dict[str, list[str]] = {}
    for effect in effects:
        tokens.setdefault(effect.purpose, []).extend(effect.tokens)
    parts = [f"{purpose} ({listing(found, plain_name, 2)})" for purpose, found in tokens.items()]
    exceptions = {effect.exceptions for effect in effects}
    but = _but(exceptions.pop()) if len(exceptions) == 1 else ", except some files"
    return f"{FOR_PURPOSES[effects[0].act]} {listing(parts, most=None)}{but}"


def _paths(paths: Sequence[str]) -> str:
    return listing(paths, path_words, 2)


def _but(exceptions: Sequence[str]) -> str:
    return f", except {_paths(exceptions)}" if exceptions else ""


def _purpose_of_signal(key: str) -> str:
    purposes = (purpose for purpose, keys in PURPOSE_KEYS.items() if key in keys.values())
    return next(purposes, code(key))


def _who(effect: Effect) -> str:
    if effect.purpose and EVERYONE in effect.tokens:
        return plain_name(EVERYONE)
    return in_a_heading(effect.tokens, is_partial=effect.is_partial)
