"""Equations of motion, energies and exact solutions."""
