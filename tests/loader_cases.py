"""For each loader, a few files named as the corpus's are, with its oddities, and what they should come to."""

import json
from dataclasses import dataclass, field


@dataclass
class Case:
    """`clips` maps each file as shipped to its (utterance, speaker, emotion, sex). `flat` renames for one folder.

    `columns` are the first utterance's, and `strangers` are files that are to be listed and left out.
    """

    corpus: str
    clips: dict
    texts: dict = field(default_factory=dict)
    flat: object = staticmethod(lambda path: path.rpartition("/")[2])
    sentences: int = 1
    columns: dict = field(default_factory=dict)
    strangers: tuple = ()


MELD = "Sr No.,Utterance,Speaker,Emotion,Sentiment,Dialogue_ID,Utterance_ID\n"
PODCASTS = {
    "Audios/MSP-PODCAST_0001_0008.wav": ("MSP-PODCAST_0001_0008", "30", "surprise", "male"),
    "Audios/MSP-PODCAST_0001_0009.wav": ("MSP-PODCAST_0001_0009", "", "", ""),
}
PODCAST_COLUMNS = {"set": "dev", "arousal": 2.2, "votes_surprise": 1, "votes_other": 1}
CASES = {
    "emodb": Case("emodb", {
        "wav/03a01Fa.wav": ("03a01Fa", "03", "happiness", "male"),
        "wav/08b10Ad.wav": ("08b10Ad", "08", "fear", "female"),
    }),
    "cremad": Case("cremad", {
        "AudioWAV/1001_DFA_ANG_XX.wav": ("1001_DFA_ANG_XX", "1001", "anger", "male"),
        "AudioWAV/1040_ITH_SAD_X.wav": ("1040_ITH_SAD_XX", "1040", "sadness", "male"),
        "AudioWAV/1091_IEO_NEU_HI.wav": ("1091_IEO_NEU_HI", "1091", "neutral", "female"),
    }),
    "savee": Case("savee", {
        "AudioData/DC/sa01.wav": ("DC_sa01", "DC", "sadness", "male"),
        "AudioData/JE/sa01.wav": ("JE_sa01", "JE", "sadness", "male"),
        "AudioData/KL/a15.wav": ("KL_a15", "KL", "anger", "male"),
        "AudioData/KL/su02.wav": ("KL_su02", "KL", "surprise", "male"),
    }, flat=lambda path: path.removeprefix("AudioData/").replace("/", "_")),
    "ravdess": Case("ravdess", {
        "Actor_07/03-01-03-01-02-01-07.wav": ("03-01-03-01-02-01-07", "07", "happiness", "male"),
        "Actor_24/03-01-02-02-01-02-24.wav": ("03-01-02-02-01-02-24", "24", "calm", "female"),
    }),
    "tess": Case("tess", {
        "OAF_neutral/OA_bite_neutral.wav": ("OAF_bite_neutral", "OAF", "neutral", "female"),
        "YAF_angry/YAF_back_angry.wav": ("YAF_back_angry", "YAF", "anger", "female"),
        "YAF_pleasant_surprised/YAF_back_ps.wav": ("YAF_back_ps", "YAF", "surprise", "female"),
    }),
    "iemocap": Case("iemocap", {
        "Session1/sentences/wav/Ses01F_impro01/Ses01F_impro01_F000.wav":
            ("Ses01F_impro01_F000", "Ses01F", "excitement", "female"),
        "Session1/sentences/wav/Ses01F_script01_2/Ses01F_script01_2_M008.wav":
            ("Ses01F_script01_2_M008", "Ses01M", "frustration", "male"),
    }, texts={
        "Session1/dialog/EmoEvaluation/Ses01F_impro01.txt":
            "% [START_TIME - END_TIME] TURN_NAME EMOTION [V, A, D]\r\n\r\n"
            "[6.2901 - 8.2357]\tSes01F_impro01_F000\texc\t[2.5000, 2.5000, 2.5000]\r\nC-E2:\tNeutral;\t()\r\n",
        "Session1/dialog/EmoEvaluation/Ses01F_script01_2.txt":
            "[1.0000 - 2.0000]\tSes01F_script01_2_M008\tfru\t[2.0000, 3.5000, 3.0000]\n",
    }),
    "iitkgp-telugu": Case("iitkgp", {
        "Speaker (1)/Season (2)/Angerl.wav": ("1_2_anger", "1", "anger", "female"),
        "Speaker (10)/Season (1)/Compasssion_all.wav": ("10_1_compassion", "10", "compassion", "male"),
    }, flat=lambda path: path.replace("/", "_"), sentences=15),
    "iitkgp-hindi": Case("iitkgp", {
        "1/session1/sarcastic/1.1.sarcastic-01.wav": ("1.1.sarcastic-01", "1", "sarcasm", ""),
        "2/session3/sadness/2.3.sad-15.wav": ("2.3.sad-15", "2", "sadness", ""),
    }),
    "woogles-folders": Case("woogles", {
        "ann/afraid/1.wav": ("ann/fear/1", "ann", "fear", ""),
        "bob/Happy/1.wav": ("bob/happiness/1", "bob", "happiness", ""),
    }, flat=lambda path: "{1}/{0}/{2}".format(*path.split("/"))),
    "spanish-folders": Case("spanish", {
        "m1/Alegría/1.wav": ("m1/happiness/1", "m1", "happiness", ""),
        "m1/enfado/1.wav": ("m1/anger/1", "m1", "anger", ""),
    }, flat=lambda path: "{1}/{0}/{2}".format(*path.split("/"))),
    "aesdd": Case("aesdd", {
        "anger/a03 (3).wav": ("a03 (3)", "3", "anger", "male"),
        "fear/f11 (01).wav": ("f11 (01)", "1", "fear", "male"),
        "happiness/h20 (6).wav": ("h20 (6)", "6", "happiness", "female"),
    }, columns={"text": "03"}, strangers=("sadness/s05 (3).wav",)),
    "ased": Case("ased", {
        "05Angry/a5-03-01-02-50.wav": ("a5-03-01-02-50", "50", "anger", "male"),
        "02Fearful/f2-01-01-01-50.wav": ("f2-01-01-01-50", "50", "fear", "male"),
        "01Neutral/n1-01-02-02-50.wav": ("n1-01-02-02-50", "50", "neutral", "male"),
        "04Sad/S4-04-02-01-29.wav": ("s4-04-02-01-29", "29", "sadness", "female"),
    }),
    "cafe": Case("cafe", {
        "CaFE_48k/Colère/Faible/01-C-1-1.wav": ("01-C-1-1", "01", "anger", "male"),
        "CaFE_48k/Neutre/12-N-5.wav": ("12-N-5", "12", "neutral", "female"),
        "CaFE_48k/Surprise/Fort/12-S-2-5.wav": ("12-S-2-5", "12", "surprise", "female"),
    }, columns={"intensity": "weak", "text": "1"}),
    "casia": Case("casia", {
        "liuchanhg/angry/239.wav": ("liuchanhg/anger/239", "liuchanhg", "anger", ""),
        "wangzhe/sad/239.wav": ("wangzhe/sadness/239", "wangzhe", "sadness", ""),
    }, flat=str),
    "emns": Case("emns", {
        "cleaned_webm/recorded_audio_a1B.wav": ("recorded_audio_a1B", "1", "sarcasm", "female"),
        "cleaned_webm/recorded_audio_x9.wav": ("recorded_audio_x9", "1", "surprise", "female"),
    }, texts={
        "metadata.csv": "id|utterance|emotion|age|gender|level|audio_recording\n"
            "1|Well, well.|Sarcastic|20s|Female|5|wavs/recorded_audio_a1B.webm\n"
            "2|Oh.|Surprised|20s|Female|2|wavs/recorded_audio_x9.webm\n",
    }, columns={"text": "Well, well."}, strangers=("raw_webm/recorded_audio_x9.wav",)),
    "emotale": Case("emotale", {
        "wav/DK_004_A_5.wav": ("DK_004_A_5", "004", "anger", "male"),
        "wav/EN_008_B_1.wav": ("EN_008_B_1", "008", "boredom", "female"),
    }, texts={
        "speaker_info.csv": "speaker,gender,age\n4,M,26\n008,F,9\n",
        "annotations.csv": "file,a1_A,a1_V,a1_D,a1_cat,a2_A,a2_V,a2_D,a2_cat,gt_emotion\n"
            "DK_004_A_5.wav,4,1.5,3,A,5,2,4,H,A\nEN_008_B_1.wav,1,2,2,B,1,2,2,B,B\n",
    }, columns={"language": "da", "age": 26, "arousal": 4.5, "valence": 1.75, "votes_anger": 1, "votes_happiness": 1}),
    "emovdb": Case("emovdb", {
        "bea/Angry/anger_1-28_0001.wav": ("bea/anger/anger_1-28_0001", "bea", "anger", "female"),
        "jenie_Amused/amused_57-84_0057.wav": ("jenie/amusement/amused_57-84_0057", "jenie", "amusement", "female"),
        "sam_Disgusted/Disgust_1-28_0001.wav": ("sam/disgust/Disgust_1-28_0001", "sam", "disgust", "male"),
        "josh_Sleepy/sleepiness_1-28_0001.wav": ("josh/sleepiness/sleepiness_1-28_0001", "josh", "sleepiness", "male"),
    }, flat=str, columns={"text": "0001"}),
    "emovo": Case("emovo", {
        "f2/gio-f2-b2.wav": ("gio-f2-b2", "f2", "happiness", "female"),
        "m1/dis-m1-n5.wav": ("dis-m1-n5", "m1", "disgust", "male"),
    }),
    "emozionalmente": Case("emozionalmente", {
        "audio/1613655062436.wav": ("1613655062436", "ab1", "happiness", "female"),
        "audio/1613655062999.wav": ("1613655062999", "cd2", "neutral", ""),
    }, texts={
        "metadata/samples.csv": "file_name,actor,sentence,emotion_expressed\n"
            "1613655062436.wav,ab1,Ciao,joy\n1613655062999.wav,cd2,Ciao,neutrality\n",
        "metadata/users.csv": "username,gender,age\nab1,female,31\n",
    }, columns={"age": 31, "text": "Ciao"}),
    "enterface": Case("enterface", {
        "subject 11/anger/sentence 4/s12_an_4.wav": ("11/anger/4/s12_an_4", "11", "anger", ""),
        "subject 12/anger/sentence 4/s12_an_4.wav": ("12/anger/4/s12_an_4", "12", "anger", ""),
        "subject 3/fear/sentence 1/s_3_fe_1.wav": ("3/fear/1/s_3_fe_1", "3", "fear", ""),
    }, flat=str),
    "esd": Case("esd", {
        "0005/Neutral/evaluation/0005_000001.wav": ("0005_000001", "0005", "neutral", "male"),
        "0015/Surprise/0015_001401.wav": ("0015_001401", "0015", "surprise", "female"),
    }, flat=str, columns={"language": "zh", "set": "dev"}),
    "jlcorpus": Case("jlcorpus", {
        "Raw/JL(wav+txt)/female1_apologetic_10a_2.wav": ("female1_apologetic_10a_2", "female1", "apology", "female"),
        "Raw/JL(wav+txt)/male2_concerned_6b_1.wav": ("male2_concerned_6b_1", "male2", "concern", "male"),
    }),
    "mead": Case("mead", {
        "M003/audio/disgusted/level_3/020.wav": ("M003/disgust/3/020", "M003", "disgust", "male"),
        "W019/audio/neutral/level_1/020.wav": ("W019/neutral/1/020", "W019", "neutral", "female"),
    }, flat=str),
    "meld": Case("meld", {
        "dev_splits_complete/dia0_utt0.wav": ("dev/dia0_utt0", "Dr. Long", "sadness", ""),
        "test/output_repeated_splits_test/dia0_utt0.wav": ("test/dia0_utt0", "Dr. Long", "anger", ""),
        "train/train_splits/dia0_utt0.wav": ("train/dia0_utt0", "Dr. Long", "happiness", ""),
    }, texts={
        "train_sent_emo.csv": MELD + '1,"Oh, hi",Dr. Long,joy,positive,0,0\n2,No,Joey,fear,negative,125,3\n',
        "dev_sent_emo.csv": MELD + "1,Oh,Dr Long,sadness,negative,0,0\n2,No,Joey,fear,negative,110,7\n",
        "test_sent_emo.csv": MELD + "1,Oh,Dr. Long,anger,negative,0,0\n",
    }, flat=lambda path: "/".join(path.split("/")[-2:]), columns={"set": "dev"},
       strangers=("train_splits/dia125_utt3.wav",)),
    "mesd": Case("mesd", {
        "Anger_F_A_de_nada.wav": ("Anger_F_A_de_nada", "", "anger", "female"),
        "Fear_C_B_tarde.wav": ("Fear_C_B_tarde", "", "fear", ""),
    }, columns={"text": "de_nada"}),
    "mspimprov": Case("mspimprov", {
        "session1/S01A/P/MSP-IMPROV-S01A-F01-P-FM01.wav": ("MSP-IMPROV-S01A-F01-P-FM01", "F01", "anger", "female"),
        "session2/S01A/S/MSP-IMPROV-S01A-M02-S-MF03.wav": ("MSP-IMPROV-S01A-M02-S-MF03", "M02", "neutral", "male"),
        "session2/S02H/T/MSP-IMPROV-S02H-M02-T-MF01.wav": ("MSP-IMPROV-S02H-M02-T-MF01", "M02", "", "male"),
    }, texts={
        "Evalution.txt": "UTD-IMPROV-S01A-F01-P-FM01.avi; A; A:2.0; V:1.5; D:4.0 ; N:3.5;\n"
            "r1; Angry; Angry;Frustrated; A:2; V:1; D:4; N:3;\nr1; Angry; ; A:2; V:2; D:4; N:4;\n"
            "r2; Other; Bored; A:2; V:2; D:4; N:4;\n\n"
            "UTD-IMPROV-S01A-M02-S-MF03.avi; N; A:4.0; V:3.0; D:3.0 ; N:NaN;\n\n"
            "UTD-IMPROV-S02H-M02-T-MF01.avi; X; A:NaN; V:3.0; D:3.0 ; N:3.0;\n",
    }, columns={"arousal": 4, "dominance": 4, "votes_anger": 2, "votes_other": 1, "session": "01"}),
    "msppodcast": Case("msppodcast", PODCASTS, texts={
        "Labels/labels_consensus.csv": "FileName,EmoClass,EmoAct,EmoVal,EmoDom,SpkrID,Gender,Split_Set\n"
            "MSP-PODCAST_0001_0008.wav,U,2.2,4.0,2.6,30,Male,Development\n"
            "MSP-PODCAST_0001_0009.wav,X,3,3,3,Unknown,Unknown,Test2\n",
        "Labels/labels_detailed.csv": "FileName,EmoDetail\n"
            'MSP-PODCAST_0001_0008.wav,"W1; Surprise; Happy,Sad; A:2.0; V:4.0; D:3.0;"\n'
            "MSP-PODCAST_0001_0008.wav,W2; Other-bored; Sad; A:2.0; V:4.0; D:3.0;\n",
    }, columns=PODCAST_COLUMNS, strangers=("Audios/MSP-PODCAST_test3_0001.wav",)),
    "msppodcast-json": Case("msppodcast", PODCASTS, texts={
        "label/labels_concensus.json": json.dumps({
            "MSP-PODCAST_0001_0008.wav":
                {"EmoClass": "U", "EmoAct": 2.2, "SpkrID": 30, "Gender": "Male", "Split_Set": "Validation"},
            "MSP-PODCAST_0001_0009.wav": {"EmoClass": "X", "SpkrID": "Unknown", "Gender": "Unknown", "Split_Set": "NA"},
        }),
        "label/labels_detailed.json": json.dumps({
            "MSP-PODCAST_0001_0008.wav": {"W1": {"EmoClass_Major": "Surprise"}, "W2": {"EmoClass_Major": "Other-x"}},
        }),
    }, columns=PODCAST_COLUMNS),
    "nemo": Case("nemo", {
        "samples/EB0_anger_1.wav": ("EB0_anger_1", "EB0", "anger", "female"),
        "samples/WR0_surprised_90.wav": ("WR0_surprised_90", "WR0", "surprise", "male"),
    }, texts={
        "data.tsv": "file_id\temotion\tnormalized_text\tspeaker_id\tage\nEB0_anger_1.wav\tanger\ttak\t EB0\t24\n",
    }, columns={"age": 24, "text": "tak"}),
    "oreau": Case("oreau", {
        "Ore\u0301auFR_02/m/sesst/07z04Ta.wav": ("07z04Ta", "07", "sadness", "male"),
        "Ore\u0301auFR_02/f/sessj/10a02Ja.wav": ("10a02Ja", "10", "happiness", "female"),
    }, flat=lambda path: path.partition("/")[2]),
    "resd": Case("resd", {
        "test/08_sadness_anger/08_sadness_anger s_160.wav": ("08_sadness_anger s_160", "", "sadness", ""),
        "train/fear_enthusiasm_4/4_fear_enthusiasm_e_010.wav": ("4_fear_enthusiasm_e_010", "", "enthusiasm", ""),
    }, texts={
        "train.csv": "name,path,emotion\nx,fear_enthusiasm_4/4_fear_enthusiasm_e_010.wav,enthusiasm\n",
        "test.csv": "name,path,emotion\ny,08_sadness_anger/08_sadness_anger s_160.wav,sadness\n",
    }, columns={"set": "test"}),
    "shemo": Case("shemo", {
        "female/F01W02.wav": ("F01W02", "F01", "surprise", "female"),
        "male/M01S02.wav": ("M01S02", "M01", "sadness", "male"),
    }),
    "subesco": Case("subesco", {
        "F_10_FAHMEE_S_6_FEAR_5.wav": ("F_10_FAHMEE_S_6_FEAR_5", "F_10", "fear", "female"),
        "M_10_EMON_S_10_ANGRY_1.wav": ("M_10_EMON_S_10_ANGRY_1", "M_10", "anger", "male"),
    }, columns={"text": "6"}),
    "turevdb": Case("turevdb", {
        "Sound Source/Angry/1157_kz_acik.wav": ("1157_kz_acik", "1157", "anger", ""),
        "Sound Source/Calm/7895_sk_acik.wav": ("7895_sk_acik", "7895", "calm", ""),
    }, strangers=("Model Output for Test Data/Sad/1157_kz_acik.wav",)),
    "urdu": Case("urdu", {
        "Sad/SF10_F1_S01.wav": ("SF10_F1_S01", "SF10", "sadness", "female"),
        "Angry/SM1_F10_A010.wav": ("SM1_F10_A010", "SM1", "anger", "male"),
    }),
}  # fmt: skip
