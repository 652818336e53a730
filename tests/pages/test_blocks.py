from cursor_archive.pages.blocks import Block, Kind, kept_in_memory


def test_the_blocks_of_a_long_session_read_the_same_however_they_are_packed():
    texts = [f"(µ {number} 📖 " + "word " * 200_000 for number in range(20)]
    kept = kept_in_memory(Block(Kind.REPLY, str(number), text) for number, text in enumerate(texts))
    assert [block.text for block in kept] == texts
    assert len(kept[-1].stored) < len(kept[1].stored) / 10
