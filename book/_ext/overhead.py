"""Cut costs that profiles of the build show, and that do no work for the book."""

import atexit
import functools
import gc

import pybtex.plugin
from sphinx.application import Sphinx


def register(app: Sphinx) -> None:
    # Document trees are millions of long-lived objects, which the collector would keep rescanning.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # and would spend seconds on freeing just before the process ends
    # Each citation would otherwise read the metadata of every installed package.
    pybtex.plugin.find_plugin = functools.cache(pybtex.plugin.find_plugin)
