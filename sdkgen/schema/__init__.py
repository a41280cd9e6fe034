"""The tables of core/tables, from which every language gets its options, enums and codes."""
