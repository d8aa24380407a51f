"""What was said: records, the TinyDB store, migrations, erasure, and gathering folders."""
