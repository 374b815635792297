"""Bytes in and out: tables, notebooks and reports."""
