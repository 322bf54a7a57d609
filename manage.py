#!/usr/bin/env python
from allfours.cli import main

if __name__ == "__main__":
    main()
