"""Subscriptions, and sending digests to them."""
