"""From a prompt to a file: text, design, field, mesh, asset."""
