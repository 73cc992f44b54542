"""The offline manual, and the kit reference tables that are generated for it."""
