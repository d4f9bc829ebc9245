"""The stages behind ``dsl.parser``: tokens, their roles, the grammar, the tree builder and the error messages."""
