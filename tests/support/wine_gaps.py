"""The tests that Windows can carry and Wine cannot, by reason. `conftest.py` skips them there."""

GAPS = {
    "Wine keeps a job's limits on time and memory, and does not enforce them": [
        "test_guard.py::test_harm_is_an_error_and_the_next_episode_is_graded[spin]",
        "test_guard.py::test_harm_is_an_error_and_the_next_episode_is_graded[backtrack]",
        "test_guard.py::test_harm_is_an_error_and_the_next_episode_is_graded[hoard]",
        "test_guard.py::test_it_holds_from_threads_and_asyncio_and_costs_no_other_episode",
        "test_guard.py::test_a_worker_that_is_ended_leaves_no_temporary_file",
    ],
    "Wine makes no symbolic links": [
        "test_damage.py::test_something_else_in_a_files_place_is_damage[link]",
        "test_evidence.py::test_a_link_to_a_folder_is_followed_only_if_it_was_there_before",
        "test_machines.py::test_a_link_leads_where_it_would_on_the_machine",
        "test_machines.py::test_a_circle_of_links_leads_to_nothing",
    ],
}


def gap(item):
    """Return why Wine cannot carry a test, if it cannot. A name without brackets is every case."""
    names = {f"{item.path.name}::{name}" for name in (item.name, item.name.partition("[")[0])}
    return next((reason for reason, tests in GAPS.items() if names.intersection(tests)), None)
