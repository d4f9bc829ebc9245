"""The stages behind ``dsl.typecheck``: unification, deferred constraints, the typing rules and their advice."""
