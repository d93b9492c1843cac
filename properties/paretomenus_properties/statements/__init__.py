"""The properties, one module for each module of `paretomenus.statements`."""
