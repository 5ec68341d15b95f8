"""Lists the packages, which setup.cfg cannot find once package_dir maps folders into them."""

from setuptools import find_namespace_packages, setup

code = find_namespace_packages(include=["umplugin", "umplugin.*"], exclude=["*.__pycache__"])
setup(packages=[*code, "umplugin.sql", "umplugin.templates", "umplugin.block"])
