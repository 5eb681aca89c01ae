"""JavaScript and TypeScript. The `.cjs` files load a solution and speak the protocol."""
