//! `topdeck build`.

use crate::arguments::{BuildArguments, Emit};
use crate::deck::LoadedDeck;
use crate::failure::{Failure, Result, tell};
use crate::report::deck_size;
use crate::source::{self, Source};
use crate::{applicable, deck_on_shader, files, listing};
use std::path::Path;
use topdeck_machine::MAX_CARDS;
use topdeck_machine::notes::{self, Heading};

pub fn build(arguments: &BuildArguments) -> Result<()> {
    let output = &arguments.output;
    files::refuse_to_overwrite(&arguments.program.files, output)?;
    let contents = match arguments.emit.map_or_else(|| emit_for(output), Ok)? {
        Emit::Cards => write_deck(arguments, cards)?,
        Emit::Asm => write_deck(arguments, listing::assembly)?,
        Emit::Decklist => write_deck(arguments, decklist)?,
        Emit::Llvm => source::llvm(&arguments.program)?.into_bytes(),
        Emit::Cartridge => write_cartridge(arguments)?,
    };
    files::write(output, contents)?;
    crate::export::describe_to_unity(output)
}

fn write_deck(arguments: &BuildArguments, as_text: fn(&LoadedDeck, Option<&Heading>) -> String) -> Result<Vec<u8>> {
    let Source::Deck(deck) = Source::load(&arguments.program)? else {
        return Err(Failure::usage(
            "Brainfuck and Piet build only to a cartridge: end OUT in .png, or say --emit cartridge",
        ));
    };
    applicable::warn_of(&["Shader computer"], "to the cards themselves");
    if deck.program.deck.card_count() > MAX_CARDS {
        tell(format!("warning: topdeck cannot read this deck back, as it has more than {MAX_CARDS} cards"));
    }
    if arguments.stats {
        tell(deck_size(&deck.program.deck));
    }
    Ok(as_text(&deck, deck.heading(&arguments.program).as_ref()).into_bytes())
}

fn cards(deck: &LoadedDeck, heading: Option<&Heading>) -> String {
    heading.map_or_else(|| deck.program.deck.to_cards(), |heading| notes::to_cards(&deck.program, heading))
}

fn decklist(deck: &LoadedDeck, _: Option<&Heading>) -> String {
    applicable::warn_of(&["Many cores", "numbers"], "to a decklist");
    deck.program.deck.to_decklist()
}

fn write_cartridge(arguments: &BuildArguments) -> Result<Vec<u8>> {
    let source = Source::load(&arguments.program)?;
    let unrecorded: &[&str] = match source {
        Source::Deck(_) => &["target", "work"],
        Source::Brainfuck(_) => &["Shader computer", "memory", "classic"],
        Source::Piet(_) => &["Shader computer", "memory", "bad-roll", "codels"],
    };
    applicable::warn_of(unrecorded, "to a cartridge: give it to the command that runs or exports it");
    let (picture, contents) = match source {
        Source::Deck(deck) => {
            (deck_on_shader::cartridge(&deck, &deck.flags(&arguments.program))?, deck_size(&deck.program.deck))
        }
        Source::Brainfuck(loaded) => {
            (loaded.picture_of(&loaded.cartridge()?)?, format!("{} bytes of source", loaded.source.len()))
        }
        Source::Piet(loaded) => (loaded.cartridge()?, "A painting".into()),
    };
    if arguments.stats {
        tell(format!("{contents} in {}×{} pixels", picture.width, picture.height));
    }
    Ok(picture.to_png())
}

fn emit_for(output: &Path) -> Result<Emit> {
    match files::extension(output).as_str() {
        "cards" | "" => Ok(Emit::Cards),
        "s" | "asm" => Ok(Emit::Asm),
        "txt" | "dec" | "decklist" => Ok(Emit::Decklist),
        "ll" => Ok(Emit::Llvm),
        "png" => Ok(Emit::Cartridge),
        _ => Err(Failure::usage(format!(
            "cannot tell from its name what to write to {}: say it with --emit",
            output.display()
        ))),
    }
}
