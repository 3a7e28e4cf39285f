"""From a table in any tool's layout to items, votes and questions."""
