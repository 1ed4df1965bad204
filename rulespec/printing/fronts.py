"""Draws the fronts of a stack as the options want them, and warns of those that come out badly."""

from __future__ import annotations

from dataclasses import replace

from rulespec.cards.drawing import Element
from rulespec.printing.fit import misfit
from rulespec.printing.ink import with_low_ink
from rulespec.printing.options import PrintOptions
from rulespec.printing.press import Press
from rulespec.printing.stacks import Design, Stack


def fronts(stack: Stack, press: Press, options: PrintOptions, bleed: float) -> dict[Design, Element]:
    drawn = {}
    for design in stack.copies:
        bare = (
            replace(design, face=replace(design.face, picture=None)) if design.face and options.is_low_ink else design
        )
        drawing = stack.front(bare, press.address, bleed)
        if warning := misfit(stack, design, drawing):
            press.warn(warning)
        drawn[design] = inked(drawing, options)
    return drawn


def inked(drawing: Element, options: PrintOptions) -> Element:
    return with_low_ink(drawing) if options.is_low_ink else drawing
