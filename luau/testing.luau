-- The simulator, for a game's own tests.
return require(script.Parent).testing
