"""The built-in tuners. Reading a config loads them, so they import no heavy library at the top."""
