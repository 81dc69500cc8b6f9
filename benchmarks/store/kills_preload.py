"""Imported once by the fork server of `kills.py`, so that its victims and their workers start with models loaded."""

import gc
import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import forkserver

import filelock  # noqa: F401

from askwell import workers
from askwell.language.models import neural
from askwell.language.parse import pipeline
from askwell.language.text import words
from askwell.load_once import once
from askwell.questions.analyzer import Analyzer

WORK = os.environ["KILLED_WORK"].split()

workers._Context = lambda: multiprocessing.get_context("forkserver")
forkserver._forkserver.ensure_running = lambda: None  # A victim's workers come from this server too.
pipeline.nlp()("The captain sailed.")
words.split_words("The captain sailed.")
if {"training", "mining"} & set(WORK):
    Analyzer.shipped().analyze("Who sailed to Oslo?")
    neural.encoder()
    neural._threads = once(lambda: ThreadPoolExecutor(1))  # Threads do not survive a fork.
gc.freeze()
