"""From a checked program to Python: ``lowering``, then ``planning`` and ``hoisting``, then ``emitter``."""
