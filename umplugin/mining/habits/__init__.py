"""Behaviour discovery (Kardan and Conati, 2011): features, clusters, rules and a classifier."""
