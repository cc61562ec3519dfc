"""A diagnosis as one HTML file that needs no network, in English or Chinese as the browser prefers."""

from melonink.report.page import render, write_report

__all__ = ["render", "write_report"]
