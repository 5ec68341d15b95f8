"""Pages, panels, chart macros and styles."""
