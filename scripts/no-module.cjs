// Stands in for a module of Node's that a bundle imports and never calls.
