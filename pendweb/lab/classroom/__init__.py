"""The #class panel: a teacher writes a task and pools the results, and a group joins it and hands in."""
