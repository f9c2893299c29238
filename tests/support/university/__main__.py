import argparse

from tests.support.university import write_archive

parser = argparse.ArgumentParser(description="Write an invented university's website as a WARC.")
parser.add_argument("folder", help="for example warcs/sample")
print(write_archive(parser.parse_args().folder))
