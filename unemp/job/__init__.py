"""The run: collect, analyse, publish, notify. `steps` holds their order."""
